/** Fires `revised` on an element whenever its socket announces a change. htmx then fetches the news. */
const RETRY_MS = 2000;
// The person being guided comes first: their next screen follows an action within about this time.
const DEBOUNCE_MS = 700;
// Codes from here up are refusals, which trying again would not change.
const REFUSED = 4000;

export function watchForRevisions(element: HTMLElement): void {
  let [isBehind, timer] = [false, 0];
  const catchUp = () => {
    if (!isBehind || document.hidden) return;
    isBehind = false;
    element.dispatchEvent(new Event("revised"));
  };
  const listen = () => {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${element.dataset.watch}`);
    socket.onmessage = () => {
      isBehind = true;
      clearTimeout(timer);
      timer = setTimeout(catchUp, DEBOUNCE_MS);
    };
    socket.onclose = ({ code }) => code < REFUSED && setTimeout(listen, RETRY_MS);
  };
  document.addEventListener("visibilitychange", catchUp);
  listen();
}
