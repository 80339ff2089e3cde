/** The same pages, from another origin. */
window.OTHER = `http://other.test:${location.port}`;

/** The app's confirmation. */
window.done = (text = "All saved") => {
  const message = Object.assign(document.createElement("p"), { role: "status", textContent: text });
  document.body.append(message);
};

window.$ = (selector) => document.querySelector(selector);
