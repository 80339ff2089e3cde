/** Tracks a document's changes, and calls back when it has settled. */
import { markSecret } from "../privacy/secrets";
import { OVERLAY_TAG } from "./tree";

const QUIET_MS = 200;
// The autopilot rescans until its conditions hold, so it need not wait for the page to go quiet.
const FAST_QUIET_MS = 25;
// A page with a ticker or a spinner never goes quiet.
const MAX_WAIT_MS = 1500;
const OBSERVED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
  attributeOldValue: true,
};
// Events for changes that are no mutation. The local ones do not leave a shadow root.
const LOCAL_EVENTS = ["scroll", "toggle", "load", "transitionend", "animationend", "change"];
const WINDOW_EVENTS = [
  "input",
  "focusin",
  "resize",
  "hashchange",
  "popstate",
  "pageshow",
  "visibilitychange",
];

export class ChangeTracker {
  version = 0;
  scrolls = 0;
  mutations = 0;
  settlesFast = false;
  mutatedAt = Number.NEGATIVE_INFINITY;
  private readonly observer = new MutationObserver((records) => this.onMutations(records));
  private readonly observed = new WeakSet<Node>();
  private quietTimer?: number;
  private maxWaitTimer?: number;

  constructor(
    private readonly onSettled: () => void,
    private readonly signal: AbortSignal,
  ) {
    this.observe(document);
    for (const type of WINDOW_EVENTS) addEventListener(type, this.onEvent, { capture: true, signal });
    // pushState fires nothing else.
    navigation.addEventListener("currententrychange", this.onEvent, { signal });
    signal.addEventListener("abort", () => {
      this.observer.disconnect();
      this.clearTimers();
    });
  }

  observe(root: Document | ShadowRoot): void {
    if (this.observed.has(root)) return;
    this.observed.add(root);
    this.observer.observe(root, OBSERVED);
    const options = { capture: true, passive: true, signal: this.signal };
    for (const type of LOCAL_EVENTS) root.addEventListener(type, this.onEvent, options);
  }

  markChanged(): void {
    this.version += 1;
    this.scheduleSettle();
  }

  /** Call `onSettled` again, even if nothing changes. */
  scheduleSettle(): void {
    if (this.signal.aborted) return;
    clearTimeout(this.quietTimer);
    this.quietTimer = setTimeout(this.settle, this.settlesFast ? FAST_QUIET_MS : QUIET_MS);
    this.maxWaitTimer ??= setTimeout(this.settle, MAX_WAIT_MS);
  }

  /** Process the pending mutation records, including those of the running task. */
  flushMutations(): void {
    this.onMutations(this.observer.takeRecords());
  }

  private readonly settle = () => {
    this.clearTimers();
    this.onSettled();
  };

  private clearTimers(): void {
    clearTimeout(this.quietTimer);
    clearTimeout(this.maxWaitTimer);
    this.maxWaitTimer = undefined;
  }

  private readonly onEvent = ({ type, target }: Event) => {
    if (isOverlay(target)) return;
    if (type === "scroll") this.scrolls += 1;
    this.markChanged();
  };

  private onMutations(records: MutationRecord[]): void {
    let changed = false;
    for (const { target, attributeName, oldValue, addedNodes, removedNodes } of records) {
      if (attributeName === "type" && oldValue?.toLowerCase() === "password") markSecret(target as Element);
      changed ||= !isOverlay(target) && !isOverlay(addedNodes[0] ?? removedNodes[0]);
    }
    if (!changed) return;
    this.mutations += 1;
    this.mutatedAt = performance.now();
    this.markChanged();
  }
}

const isOverlay = (node: unknown) => node instanceof Element && node.localName === OVERLAY_TAG;
