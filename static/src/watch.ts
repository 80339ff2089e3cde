/** Fires `revised` on an element whenever its socket announces a change. htmx then fetches the news. */
const RETRY_MS = 2000;
// Codes from here up are refusals, which trying again would not change.
const REFUSED = 4000;

export function watch(element: HTMLElement): void {
  const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${element.dataset.watch}`);
  socket.onmessage = () => element.dispatchEvent(new Event("revised"));
  socket.onclose = ({ code }) => code < REFUSED && setTimeout(watch, RETRY_MS, element);
}
