window.$$ = (selector) => document.querySelector(selector);
window.save = async (data) => {
  await fetch("/api/save", { method: "POST", body: JSON.stringify(data) });
  window.$$("[role=status]").textContent = "It has been saved";
};
