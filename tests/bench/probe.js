// Runs beside the extension's own content script, and times each scan and each new highlight.
(() => {
  const now = () => performance.timeOrigin + performance.now();
  const [send, later] = [chrome.runtime.sendMessage.bind(chrome.runtime), setTimeout];
  const note = (entry) => void send({ from: "probe", entry }).catch(() => undefined);
  let [settled, shown, root] = [];
  // A page has settled when the timer that waits for quiet fires.
  globalThis.setTimeout = (work, delay, ...more) =>
    later(() => {
      settled = now();
      work(...more);
      settled = undefined;
    }, delay);
  chrome.runtime.sendMessage = (envelope) => {
    const scanned = now();
    const answer = send(envelope);
    if (envelope.message?.kind === "scan") note({ kind: "scan", settled, scanned });
    return answer;
  };
  const look = () => {
    const step = root.querySelector(".progress")?.textContent.match(/\d+/)?.[0];
    if (root.querySelector(".ring.target")?.style.display !== "block" || step === shown) return;
    shown = step;
    note({ kind: "highlight", step: Number(step), at: now() });
  };
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    root = attach.call(this, options);
    new MutationObserver(look).observe(root, { subtree: true, attributes: true, childList: true });
    return root;
  };
})();
