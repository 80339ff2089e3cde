/** Performs the server's acts in this document, and pauses the autopilot on the person's input. */
import type { Point } from "../../shared/geometry";
import type { ActResult } from "../../shared/messages";
import { errorMessage } from "../../shared/messages";
import { listenAcrossWorlds } from "../../shared/page-world";
import type { Act, NativeDialog } from "../../shared/protocol";
import { because } from "../../shared/sentences";
import { serialQueue } from "../../shared/timing";
import type { RequestRelay } from "../capture/request-relay";
import type { Watcher } from "../capture/watcher";
import { send } from "../messaging";
import { isSecret } from "../privacy/secrets";
import type { ElementScan } from "../scan/element-scan";
import type { ScannedElement } from "../scan/facts";
import { IS_TOP } from "../scan/frames";
import { rawValueOf } from "../scan/states";
import { focusedElement, OVERLAY_TAG, selfAndAncestors, sourceOf } from "../scan/tree";
import { findHitTarget, type HitTarget, waitForLoad, waitUntilActionable } from "./actionability";
import { DialogResponder } from "./dialogs";
import { dropPointFor } from "./drop-point";
import { ActError, failed, withheld } from "./errors";
import { enterText, selectOption, setChecked } from "./fields";
import { pressKey } from "./keyboard";
import { click, doubleClick, drag, focus, hover, rightClick } from "./mouse";
import { blurFieldBeforeClick, findControl, isInThisDocument, verifyPage } from "./verification";

// The share of the view to scroll by, so that part of the last view stays in sight.
const SCROLL_SHARE = 0.8;

export class Performer {
  private readonly serially = serialQueue();
  private pendingAct?: Act;
  private isInterrupted = false;
  private hasWritten = false;
  /** Reports the current act's result if the page unloads before the act ends. */
  private onUnload?: () => void;

  private dialogs?: DialogResponder;
  /** The field that was filled in last, if it may save itself when it is left. */
  private unsaved?: Element;

  constructor(
    private readonly watcher: Watcher,
    private readonly relay: RequestRelay,
  ) {
    listenAcrossWorlds("dialog-opens", (dialog) => this.onDialog(dialog), watcher.signal);
    const options = { capture: true, passive: true, signal: watcher.signal };
    for (const type of ["pointerdown", "keydown", "wheel"])
      addEventListener(type, (event) => this.onUserInput(event), options);
    addEventListener("pagehide", () => this.onUnload?.(), options);
    // Deferred, since the relay has yet to learn that the run is over.
    watcher.signal.addEventListener("abort", () => queueMicrotask(() => this.blurUnsavedField()));
  }

  /** Queue an act, and return whether it is for this document. */
  accept(act: Act): boolean {
    this.pendingAct = act;
    this.dialogs = new DialogResponder(act);
    if (act.releases) return IS_TOP;
    if (!(act.control ? isInThisDocument(act.control) : IS_TOP)) return false;
    void this.serially(() => this.perform(act));
    return true;
  }

  cancel(): void {
    this.pendingAct = undefined;
  }

  /** Update the performer's state. Call it with each new view. */
  onView(): void {
    this.isInterrupted &&= this.isWorking;
    if (!this.isWorking) this.dialogs = undefined;
    // A field with an open autocomplete keeps the focus, since the person may have to choose an item.
    if (this.watcher.view?.pilot?.status === "handed" && this.unsaved?.ariaExpanded !== "true")
      this.blurUnsavedField();
    // After a write the page may take a moment to show the result, so it gets the full time to settle.
    this.watcher.changes.settlesFast = this.isWorking && !this.hasWritten;
  }

  /** Scroll to a control, focus it if it is a field, and return its point, for the headless runner's real input. */
  async revealControl(ref: string): Promise<Point | undefined> {
    const { scan } = this.watcher.read();
    const found = scan.byRef(ref);
    if (!found) return undefined;
    await waitUntilActionable(() => [found, scan]);
    if (found.element instanceof HTMLInputElement) {
      focus(found.element);
      found.element.select();
      if (focusedElement() !== found.element) return undefined;
    }
    return requireHitTarget(found, scan).point;
  }

  /** Return the point at which the pointer would hit a control now. */
  pointOf(ref: string): Point | undefined {
    const { scan } = this.watcher.read();
    const found = scan.byRef(ref);
    const target = found && findHitTarget(found, scan);
    return typeof target === "object" ? target.point : undefined;
  }

  private get isWorking(): boolean {
    return this.watcher.view?.pilot?.status === "working";
  }

  /** Blur the last field, so that the page tries to save while that is blocked, and not at the person's next click. */
  private blurUnsavedField(): void {
    if (this.unsaved === focusedElement()) focus(undefined);
    this.unsaved = undefined;
  }

  /** Answer a native dialog. After an unexpected one nothing may be sent, since the page may act on Cancel too. */
  private onDialog(dialog: Omit<NativeDialog, "accepted">): boolean {
    const isAnswered = this.isWorking && !this.isInterrupted && Boolean(this.dialogs?.answer(dialog));
    if (isAnswered && this.dialogs?.refusal) this.relay.dropAll();
    return isAnswered;
  }

  private onUserInput(event: Event): void {
    if (event.isTrusted && sourceOf(event) === this.unsaved) this.unsaved = undefined;
    if (
      !event.isTrusted ||
      !this.isWorking ||
      this.isInterrupted ||
      sourceOf(event)?.localName === OVERLAY_TAG
    )
      return;
    this.isInterrupted = true;
    this.watcher.isActing = false;
    void send({ kind: "press", button: "hold" });
  }

  private async perform(act: Act): Promise<void> {
    const { watcher } = this;
    const report = (result: Omit<ActResult, "act">) => {
      if (this.onUnload) void send({ kind: "result", act: act.id ?? "", ...result });
      this.onUnload = undefined;
    };
    let hasBegun = false;
    // Choosing in a list may lead to another page before anything can be read back.
    this.onUnload = () =>
      report({ outcome: hasBegun ? "done" : "withheld", ...because("The page was closed or replaced.") });
    watcher.finish(false);
    watcher.isActing = true;
    try {
      const perform = await this.prepare(act);
      hasBegun = true;
      const opens = await perform();
      if (this.dialogs?.refusal) throw this.dialogs.refusal;
      report({ outcome: "done", opens: typeof opens === "string" ? opens : undefined });
    } catch (error) {
      const isKnown = error instanceof ActError && !(hasBegun && error.outcome === "withheld");
      report({
        outcome: isKnown ? error.outcome : hasBegun ? "unknown" : "withheld",
        ...(error instanceof ActError ? error.why : { reason: errorMessage(error) }),
      });
    }
    watcher.isActing = false;
    this.hasWritten = hasBegun && Boolean(act.may_submit);
    this.onView();
    watcher.rescan();
  }

  /** Verify the page and return the function that performs the act. Nothing may be awaited between the two. */
  private async prepare(act: Act): Promise<() => Promise<unknown>> {
    const { control, action, value = "" } = act;
    const find = (): [ScannedElement, ElementScan] => {
      const { scan } = this.watcher.read();
      return [findControl(control ?? {}, scan), scan];
    };
    const shouldContinue = () =>
      this.pendingAct === act && !this.isInterrupted && !this.watcher.signal.aborted;
    await waitForLoad();
    // Blur before the waits below, since a framework reacts to it only once this script has yielded.
    blurFieldBeforeClick(act);
    if (control) await waitUntilActionable(find, act.grip);
    if (!shouldContinue()) throw withheld("It was paused.");
    verifyPage(act, this.watcher.read());
    const [found, scan] = control ? find() : [];
    if (action === "scroll") return async () => scroll(found?.rendered, value);
    if (action === "other" && act.leaves_field) return async () => focus(undefined);
    if (action === "key") {
      return async () => {
        if (found) focus(found.element);
        pressKey(found?.element ?? focusedElement() ?? document.body, value);
      };
    }
    if (!(found && scan)) throw failed("A script cannot do this step.");
    const [target, field] = [
      requireHitTarget(found, scan, act.grip),
      () => (found.element.isConnected ? found : find()[0]).element,
    ];
    if (action === "hover") return () => hover(target);
    if (action === "copy") return async () => undefined;
    if (action === "check") return () => setChecked(field, target, value !== "false");
    if (action === "select") return () => selectOption(field, target, value, shouldContinue, act.option);
    if (action === "input" || action === "paste") {
      if (isSecret(found.element) !== Boolean(act.secret))
        throw failed("This is a secret. Type it yourself.");
      return async () => {
        await enterText(field, target, value, shouldContinue, act.may_submit);
        if (found.element.matches("input, textarea")) suppressSecondChange(found.element);
        if (act.leaves_field) focus(undefined);
        else if (act.may_save_later) this.unsaved = focusedElement() ?? undefined;
      };
    }
    if (action === "drag") {
      const to = dropPointFor(act, scan);
      return () => drag(target, to);
    }
    if (action === "right_click") return () => rightClick(target);
    if (action === "double_click") {
      const before = this.relay.unsafeCount;
      return () => doubleClick(target, () => this.relay.unsafeCount > before);
    }
    if (action === "click") return () => click(target);
    throw failed("A script cannot do this step.");
  }
}

function requireHitTarget(found: ScannedElement, scan: ElementScan, grip?: Point): HitTarget {
  const target = findHitTarget(found, scan, grip);
  if (typeof target === "string") throw withheld(target);
  return target;
}

/**
 * Swallow the `change` event that the browser fires again when a filled field is left.
 *
 * That may be after the run has ended. A page that saves on it would save twice, or save what was declined.
 */
function suppressSecondChange(field: Element): void {
  const typed = rawValueOf(field);
  const swallow = (event: Event) => {
    if (!event.isTrusted || sourceOf(event) !== field) return;
    removeEventListener("change", swallow, true);
    if (rawValueOf(field) === typed) event.stopImmediatePropagation();
  };
  addEventListener("change", swallow, true);
}

/** Scroll the nearest scrollable ancestor. With no direction, the control has been scrolled to already. */
function scroll(within: Element | undefined, direction: string): void {
  if (within && !direction) return;
  const start = within ?? document.elementFromPoint(innerWidth / 2, innerHeight / 2) ?? document.body;
  const scrolls = (each: Element) =>
    each.scrollHeight > each.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(each).overflowY);
  const list = [...selfAndAncestors(start)].find(scrolls) ?? document.scrollingElement;
  const top = (list?.clientHeight ?? 0) * (direction === "up" ? -SCROLL_SHARE : SCROLL_SHARE);
  list?.scrollBy({ top, behavior: "instant" });
}
