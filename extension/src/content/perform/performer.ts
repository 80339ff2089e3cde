/** Performs the acts that the server asks for in this document, and stops when the person touches it. */
import type { Point } from "../../shared/geometry";
import type { ActResult } from "../../shared/messages";
import { errorMessage } from "../../shared/messages";
import { listenAcrossWorlds } from "../../shared/page-world";
import type { Act, NativeDialog } from "../../shared/protocol";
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

// Of the view, so that something of the last one is still in sight.
const SCROLL_SHARE = 0.8;

export class Performer {
  private readonly serially = serialQueue();
  private pendingAct?: Act;
  private isInterrupted = false;
  private hasWritten = false;
  /** Says what has come of the act under way, should the page go before it is over. */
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
    // Not at once: the relay has yet to hear that the run is over.
    watcher.signal.addEventListener("abort", () => queueMicrotask(() => this.blurUnsavedField()));
  }

  /** Answers whether it is for this document. */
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

  /** Call with each new view. */
  onView(): void {
    this.isInterrupted &&= this.isWorking;
    if (!this.isWorking) this.dialogs = undefined;
    // Its suggestions would go away with the focus, and the person may have to choose one.
    if (this.watcher.view?.pilot?.status === "handed" && this.unsaved?.ariaExpanded !== "true")
      this.blurUnsavedField();
    // What a write has come to may take the page a moment to say.
    this.watcher.changes.settlesFast = this.isWorking && !this.hasWritten;
  }

  /** For the headless runner, which has a real pointer and keyboard. A field gets the focus. */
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

  private get isWorking(): boolean {
    return this.watcher.view?.pilot?.status === "working";
  }

  /** Lets the page try to save now, while that is held back, and not at the person's next click. */
  private blurUnsavedField(): void {
    if (this.unsaved === focusedElement()) focus(undefined);
    this.unsaved = undefined;
  }

  /** Cancel is an answer too, so nothing may be sent after a dialog that was not expected. */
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
    this.onUnload = () => report({ outcome: hasBegun ? "done" : "withheld", reason: "The page went away." });
    watcher.finish(false);
    watcher.isActing = true;
    try {
      const perform = await this.prepare(act);
      hasBegun = true;
      const opens = await perform();
      if (this.dialogs?.refusal) throw failed(this.dialogs.refusal);
      report({ outcome: "done", opens: typeof opens === "string" ? opens : undefined });
    } catch (error) {
      const isKnown = error instanceof ActError && !(hasBegun && error.outcome === "withheld");
      report({
        outcome: isKnown ? error.outcome : hasBegun ? "unknown" : "withheld",
        reason: errorMessage(error),
      });
    }
    watcher.isActing = false;
    this.hasWritten = hasBegun && Boolean(act.may_submit);
    this.onView();
    watcher.rescan();
  }

  /** Nothing is awaited between the last look at the page and the act's first event. */
  private async prepare(act: Act): Promise<() => Promise<unknown>> {
    const { control, action, value = "" } = act;
    const find = (): [ScannedElement, ElementScan] => {
      const { scan } = this.watcher.read();
      return [findControl(control ?? {}, scan), scan];
    };
    const shouldContinue = () =>
      this.pendingAct === act && !this.isInterrupted && !this.watcher.signal.aborted;
    await waitForLoad();
    // A framework answers the loss of the focus only once this script has given way.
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
    if (action === "select") return () => selectOption(field, target, value, shouldContinue);
    if (action === "input" || action === "paste") {
      if (isSecret(found.element) !== Boolean(act.secret))
        throw failed("This is a secret. Type it yourself.");
      return async () => {
        await enterText(field, target, value, shouldContinue);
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
 * The browser announces a change again when the field is left, which may be after the run has ended.
 * A page that saves on that would save twice, or save what the person has declined.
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

/** With no direction, the control has been scrolled to already. */
function scroll(within: Element | undefined, direction: string): void {
  if (within && !direction) return;
  const start = within ?? document.elementFromPoint(innerWidth / 2, innerHeight / 2) ?? document.body;
  const scrolls = (each: Element) =>
    each.scrollHeight > each.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(each).overflowY);
  const list = [...selfAndAncestors(start)].find(scrolls) ?? document.scrollingElement;
  const top = (list?.clientHeight ?? 0) * (direction === "up" ? -SCROLL_SHARE : SCROLL_SHARE);
  list?.scrollBy({ top, behavior: "instant" });
}
