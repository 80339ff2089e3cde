/** Performs the acts that the server asks for in this document, and stops when the person touches it. */
import type { Point } from "../../shared/geometry";
import type { Result } from "../../shared/messages";
import { causeOf } from "../../shared/messages";
import { listen } from "../../shared/page-world";
import type { Act, NativeDialog } from "../../shared/protocol";
import { inOrder } from "../../shared/timing";
import type { Relay } from "../effects/relay";
import { send } from "../link";
import type { Found } from "../page/facts";
import { IS_TOP } from "../page/frames";
import type { Survey } from "../page/scan";
import { rawValueOf } from "../page/states";
import { focused, lineageOf, OVERLAY_TAG, sourceOf } from "../page/tree";
import { isSecret } from "../privacy/secrets";
import type { Watcher } from "../watcher";
import { bind, confirmPage, isHere, leaveField } from "./binding";
import { DialogAnswers } from "./dialogs";
import { dropFor } from "./dropping";
import { select, tick, type } from "./entries";
import { pressKey } from "./keyboard";
import { click, doubleClick, drag, focus, hover, rightClick } from "./mouse";
import { type Aim, aimAt, awaitReady, hasLoaded } from "./readiness";
import { failed, NotDone, withheld } from "./refusals";

// Of the view, so that something of the last one is still in sight.
const SCROLL_SHARE = 0.8;

export class Actor {
  private readonly oneAtATime = inOrder();
  private wanted?: Act;
  private isTouched = false;
  private hasWritten = false;
  /** Says what has come of the act under way, should the page go before it is over. */
  private onLeaving?: () => void;

  private dialogs?: DialogAnswers;
  /** The field that was filled in last, if it may save itself when it is left. */
  private unsaved?: Element;

  constructor(
    private readonly watcher: Watcher,
    private readonly relay: Relay,
  ) {
    listen("dialog-opens", (dialog) => this.onDialog(dialog), watcher.signal);
    const options = { capture: true, passive: true, signal: watcher.signal };
    for (const type of ["pointerdown", "keydown", "wheel"])
      addEventListener(type, (event) => this.onTouch(event), options);
    addEventListener("pagehide", () => this.onLeaving?.(), options);
    // Not at once: the relay has yet to hear that the run is over.
    watcher.signal.addEventListener("abort", () => queueMicrotask(() => this.leaveUnsaved()));
  }

  /** Answers whether it is for this document. */
  take(act: Act): boolean {
    this.wanted = act;
    this.dialogs = new DialogAnswers(act);
    if (act.releases) return IS_TOP;
    if (!(act.control ? isHere(act.control) : IS_TOP)) return false;
    void this.oneAtATime(() => this.carryOut(act));
    return true;
  }

  halt(): void {
    this.wanted = undefined;
  }

  /** Call with each new view. */
  follow(): void {
    this.isTouched &&= this.isWorking;
    if (!this.isWorking) this.dialogs = undefined;
    // Its suggestions would go away with the focus, and the person may have to choose one.
    if (this.watcher.view?.pilot?.status === "handed" && this.unsaved?.ariaExpanded !== "true")
      this.leaveUnsaved();
    // What a write has come to may take the page a moment to say.
    this.watcher.changes.isBrisk = this.isWorking && !this.hasWritten;
  }

  /** For the headless runner, which has a real pointer and keyboard. A field gets the focus. */
  async present(ref: string): Promise<Point | undefined> {
    const { survey } = this.watcher.read();
    const found = [...survey.found.values()].find(({ facts }) => facts.ref === ref);
    if (!found) return undefined;
    await awaitReady(() => [found, survey]);
    if (found.element instanceof HTMLInputElement) {
      focus(found.element);
      found.element.select();
      if (focused() !== found.element) return undefined;
    }
    return aimOf(found, survey).point;
  }

  private get isWorking(): boolean {
    return this.watcher.view?.pilot?.status === "working";
  }

  /** Lets the page try to save now, while that is held back, and not at the person's next click. */
  private leaveUnsaved(): void {
    if (this.unsaved === focused()) focus(undefined);
    this.unsaved = undefined;
  }

  /** Cancel is an answer too, so nothing may be sent after a dialog that was not expected. */
  private onDialog(dialog: Omit<NativeDialog, "accepted">): boolean {
    const isAnswered = this.isWorking && !this.isTouched && Boolean(this.dialogs?.answer(dialog));
    if (isAnswered && this.dialogs?.refusal) this.relay.dropAll();
    return isAnswered;
  }

  private onTouch(event: Event): void {
    if (event.isTrusted && sourceOf(event) === this.unsaved) this.unsaved = undefined;
    if (!event.isTrusted || !this.isWorking || this.isTouched || sourceOf(event)?.localName === OVERLAY_TAG)
      return;
    this.isTouched = true;
    this.watcher.isActing = false;
    void send({ kind: "press", button: "hold" });
  }

  private async carryOut(act: Act): Promise<void> {
    const { watcher } = this;
    const report = (result: Omit<Result, "act">) => {
      if (this.onLeaving) void send({ kind: "result", act: act.id ?? "", ...result });
      this.onLeaving = undefined;
    };
    let hasBegun = false;
    // Choosing in a list may lead to another page before anything can be read back.
    this.onLeaving = () => report({ outcome: hasBegun ? "done" : "withheld", reason: "The page went away." });
    watcher.finish(false);
    watcher.isActing = true;
    try {
      const perform = await this.prepare(act);
      hasBegun = true;
      const opens = await perform();
      if (this.dialogs?.refusal) throw failed(this.dialogs.refusal);
      report({ outcome: "done", opens: typeof opens === "string" ? opens : undefined });
    } catch (error) {
      const isKnown = error instanceof NotDone && !(hasBegun && error.outcome === "withheld");
      report({
        outcome: isKnown ? error.outcome : hasBegun ? "unknown" : "withheld",
        reason: causeOf(error),
      });
    }
    watcher.isActing = false;
    this.hasWritten = hasBegun && Boolean(act.may_submit);
    this.follow();
    watcher.rescan();
  }

  /** Nothing is awaited between the last look at the page and the act's first event. */
  private async prepare(act: Act): Promise<() => Promise<unknown>> {
    const { control, action, value = "" } = act;
    const find = (): [Found, Survey] => {
      const { survey } = this.watcher.read();
      return [bind(control ?? {}, survey), survey];
    };
    const goesOn = () => this.wanted === act && !this.isTouched && !this.watcher.signal.aborted;
    await hasLoaded();
    // A framework answers the loss of the focus only once this script has given way.
    leaveField(act);
    if (control) await awaitReady(find, act.grip);
    if (!goesOn()) throw withheld("It was paused.");
    confirmPage(act, this.watcher.read());
    const [found, survey] = control ? find() : [];
    if (action === "scroll") return async () => scroll(found?.face, value);
    if (action === "other" && act.leaves_field) return async () => focus(undefined);
    if (action === "key") {
      return async () => {
        if (found) focus(found.element);
        pressKey(found?.element ?? focused() ?? document.body, value);
      };
    }
    if (!(found && survey)) throw failed("A script cannot do this step.");
    const [aim, field] = [
      aimOf(found, survey, act.grip),
      () => (found.element.isConnected ? found : find()[0]).element,
    ];
    if (action === "hover") return () => hover(aim);
    if (action === "copy") return async () => undefined;
    if (action === "check") return () => tick(field, aim, value !== "false");
    if (action === "select") return () => select(field, aim, value, goesOn);
    if (action === "input" || action === "paste") {
      if (isSecret(found.element) !== Boolean(act.secret))
        throw failed("This is a secret. Type it yourself.");
      return async () => {
        await type(field, aim, value, goesOn);
        if (found.element.matches("input, textarea")) announceOnce(found.element);
        if (act.leaves_field) focus(undefined);
        else if (act.may_save_later) this.unsaved = focused() ?? undefined;
      };
    }
    if (action === "drag") {
      const to = dropFor(act, survey);
      return () => drag(aim, to);
    }
    if (action === "right_click") return () => rightClick(aim);
    if (action === "double_click") {
      const before = this.relay.unsafe;
      return () => doubleClick(aim, () => this.relay.unsafe > before);
    }
    if (action === "click") return () => click(aim);
    throw failed("A script cannot do this step.");
  }
}

function aimOf(found: Found, survey: Survey, grip?: Point): Aim {
  const aim = aimAt(found, survey, grip);
  if (typeof aim === "string") throw withheld(aim);
  return aim;
}

/**
 * The browser announces a change again when the field is left, which may be after the run has ended.
 * A page that saves on that would save twice, or save what the person has declined.
 */
function announceOnce(field: Element): void {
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
  const list = [...lineageOf(start)].find(scrolls) ?? document.scrollingElement;
  const top = (list?.clientHeight ?? 0) * (direction === "up" ? -SCROLL_SHARE : SCROLL_SHARE);
  list?.scrollBy({ top, behavior: "instant" });
}
