/**
 * The one script in the page's own world, and only during a recording or a run.
 *
 * No event tells of a script's requests, their answers or the browser's own dialogs, so the functions are wrapped.
 */
import { listenAcrossWorlds } from "../../shared/page-world";
import { wrapDialogs } from "./dialogs";
import { wrapRequests } from "./requests";
import { trackTriggers } from "./triggers";

const INJECTED = Symbol.for("stepmark");

let watching: AbortController | undefined;

function watch(isOn: boolean): void {
  // `document.open()` drops the listeners and keeps the wrappers, so both are made anew.
  watching?.abort();
  watching = isOn ? new AbortController() : undefined;
  if (watching) for (const start of [trackTriggers, wrapRequests, wrapDialogs]) start(watching.signal);
}

if (!(INJECTED in window)) {
  Object.defineProperty(window, INJECTED, {});
  // At once, since the page may send something before the content script knows its duty.
  watch(true);
  const listenForWatch = () =>
    listenAcrossWorlds("watch", (isOn) => isOn !== Boolean(watching) && watch(isOn));
  listenForWatch();
  new MutationObserver((records) => {
    if (!records.some((each) => each.removedNodes.length > 0)) return;
    listenForWatch();
    watch(Boolean(watching));
  }).observe(document, { childList: true });
}
