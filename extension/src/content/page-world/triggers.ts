/**
 * Tracks what triggered the page's running code: an input, the page's load, or one of its timers.
 *
 * A save that is delayed for a second still belongs to the typing, and a heartbeat belongs to no action.
 */
import { MAX_TRIGGER_AGE_MS, type Trigger } from "../../shared/page-world";
import { wrap } from "./wrapping";

// A timer of this length that no input has set counts as polling.
const POLLING_MS = 500;
const INPUTS = `pointerdown mousedown pointerup mouseup click dblclick contextmenu keydown keypress keyup
  input paste change blur focusout submit drop dragend`.split(/\s+/);

const loadedAt = document.readyState === "loading" ? Date.now() : undefined;
const postTask = scheduler.postTask.bind(scheduler);

/** The trigger of the running task, if it is known. */
let running: Trigger | undefined;
let isInTimer = false;
let hasHadInput = false;
let typed: { field: unknown; at: number } | undefined;
/** The Enter key that the page is handling. A field that loses the focus meanwhile does so because of it. */
let enter: KeyboardEvent | undefined;

export function currentTrigger(): Trigger {
  const [now, { event }] = [Date.now(), window];
  if (/^(pagehide|beforeunload|unload|visibilitychange)$/.test(event?.type ?? ""))
    return { kind: "load", at: now };
  if (running) return running;
  if (event instanceof MessageEvent && event.source) return { at: now };
  // A timer that was set before this script came is not wrapped.
  if (loadedAt === undefined) return { kind: event ? undefined : "timer", at: now };
  return hasHadInput || now - loadedAt > MAX_TRIGGER_AGE_MS ? { at: now } : { kind: "load", at: loadedAt };
}

/** Set the trigger for the rest of the running task and its microtasks. */
export function setTrigger(trigger: Trigger): void {
  const isExpired = trigger.kind === "load" && Date.now() - trigger.at > MAX_TRIGGER_AGE_MS;
  const own: Trigger = isExpired ? { kind: "timer", at: Date.now() } : { ...trigger };
  running = own;
  const forget = () => {
    if (running === own) running = undefined;
  };
  void postTask(forget, { priority: "user-blocking" });
}

/** Return a promise whose continuations keep the current trigger. */
export function keepTrigger<T>(promise: Promise<T>, trigger = currentTrigger()): Promise<T> {
  return promise.finally(() => setTrigger(trigger));
}

export function trackTriggers(signal: AbortSignal): void {
  for (const type of INPUTS) addEventListener(type, onInput, { capture: true, signal });
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"] as const)
    wrap(window, name, signal, (original, [callback, ...rest]) =>
      original(
        typeof callback === "function" ? withTrigger(callback, Number(rest[0]) || 0) : callback,
        ...rest,
      ),
    );
  for (const name of ["json", "text"] as const)
    wrap(Response.prototype, name, signal, (original) => keepTrigger(original()));
}

function onInput(event: Event): void {
  if (isInTimer || event.target === window) return;
  const [field] = event.composedPath();
  const at = Date.now() - (performance.now() - event.timeStamp);
  if (event instanceof KeyboardEvent) enter = event.key === "Enter" ? event : undefined;
  if (event.type === "input") typed = event instanceof InputEvent ? { field, at } : undefined;
  if (!/^(change|blur|focusout)$/.test(event.type) || (event.type === "change" && typed?.field !== field)) {
    hasHadInput = true;
    setTrigger({ kind: "input", at });
  } else if (typed && typed.field === field && !enter?.eventPhase)
    setTrigger({ kind: "leaving", at: typed.at });
}

function withTrigger(callback: (...parts: unknown[]) => unknown, delay: number) {
  const trigger = currentTrigger();
  return function (this: unknown, ...parts: unknown[]) {
    const now = Date.now();
    const isPolling = trigger.kind !== "input" && trigger.kind !== "leaving" && delay >= POLLING_MS;
    const isOnItsOwn = isPolling || trigger.kind === "timer" || now - trigger.at > MAX_TRIGGER_AGE_MS;
    setTrigger(isOnItsOwn ? { kind: "timer", at: now } : trigger);
    isInTimer = true;
    try {
      return callback.apply(this, parts);
    } finally {
      isInTimer = false;
    }
  };
}
