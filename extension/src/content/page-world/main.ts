/**
 * The entry point of the one script in the page's own world. It runs only during a recording or run.
 *
 * No event reports a script's requests, their responses or native dialogs, so it wraps the page's functions.
 */
import { listenAcrossWorlds } from "../../shared/page-world";
import { wrapDialogs } from "./dialogs";
import { wrapRequests } from "./requests";
import { trackTriggers } from "./triggers";

const INJECTED = Symbol.for("stepmark");

let watching: AbortController | undefined;

function watch(isOn: boolean): void {
  // `document.open()` drops the listeners and keeps the wrappers, so both are set up again.
  watching?.abort();
  watching = isOn ? new AbortController() : undefined;
  if (watching) for (const start of [trackTriggers, wrapRequests, wrapDialogs]) start(watching.signal);
}

if (!(INJECTED in window)) {
  Object.defineProperty(window, INJECTED, {});
  // Start at once, since the page may send a request before the content script has its config.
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
