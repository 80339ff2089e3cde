/** Fires `revised` on an element whenever its socket announces a change. htmx then fetches the update. */
const RETRY_MS = 2000;
// The refresh waits for the guided person's next screen, which follows an action within about this time.
const DEBOUNCE_MS = 700;
// Close codes from here up are refusals, which reconnecting would not change.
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
