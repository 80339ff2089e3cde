globalThis.$ = (selector) => document.querySelector(selector);
globalThis.save = async (data, confirmation) => {
  await fetch("/api/save", { method: "POST", body: JSON.stringify(data) });
  $("[role=status]").textContent = confirmation;
};
