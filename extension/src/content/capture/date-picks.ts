/** Captures the use of a date picker as one step: the date that it puts into its field. */
import { calendarNear, fieldBeside } from "../scan/calendars";
import type { ElementScan } from "../scan/element-scan";
import { refOf } from "../scan/refs";
import { controlFor, isTextField } from "../scan/roles";
import { rawValueOf } from "../scan/states";
import { containsDeep, sourceOf } from "../scan/tree";
import type { TypingCapture } from "./typing";
import type { ActionBuffer, Watcher } from "./watcher";

interface Opening {
  field: Element;
  /** The field itself, or the button beside it. */
  opener: Element;
  /** The page before the picker opened. */
  before?: ElementScan;
  popup?: Element;
  /** The values of the page's fields, once the person has used the picker. A range fills two. */
  values?: Map<Element, string | undefined>;
}

export class DatePickCapture implements ActionBuffer {
  private opening?: Opening;

  /** Create this before the other captures, so that it sees each event first. */
  constructor(
    private readonly watcher: Watcher,
    private readonly typing: () => TypingCapture,
  ) {
    const options = { capture: true, signal: watcher.signal };
    for (const type of ["pointerdown", "focusin", "keydown"])
      addEventListener(type, (event) => this.onUse(event), options);
    // A script that sets a field's value causes no event.
    addEventListener("pointerup", () => this.opening?.values && watcher.changes.markChanged(), options);
    watcher.isPartOfAField = (source) => this.isInPicker(source) || this.opensTheStepsField(source);
  }

  finish(): void {
    this.beforeScreen();
  }

  beforeScreen(): void {
    const { values, opener, field: own } = this.opening ?? {};
    for (const [field, value] of values ?? []) {
      if (!field.isConnected || rawValueOf(field) === value) continue;
      values?.set(field, rawValueOf(field));
      const { last } = this.watcher;
      const isOpenedByButton = field === own && opener !== own && last?.element === opener;
      this.typing().reportValue(field, isOpenedByButton ? last?.action : undefined);
    }
  }

  private onUse(event: Event): void {
    const source = sourceOf(event);
    if (!(source && event.isTrusted) || this.watcher.isActing || !this.isWanted) return;
    const { opening } = this;
    if (opening && source !== opening.field && !opening.popup) opening.popup = popupOf(opening, source);
    if (opening && this.isInPicker(source)) {
      opening.values ??= valuesOutside(opening);
      return;
    }
    const opener = controlFor(source);
    const field = opener && (opener instanceof HTMLInputElement ? opener : fieldBeside(opener));
    if (event.type === "keydown" || (event.type === "focusin" && field === opening?.field)) return;
    this.finish();
    this.opening =
      opener && field && isTextField(field) ? { field, opener, before: this.watcher.scan } : undefined;
  }

  /** A guide that was recorded click by click still needs its clicks reported. */
  private get isWanted(): boolean {
    return this.watcher.isRecording || this.watcher.view?.step?.action !== "click";
  }

  private isInPicker(source: Element): boolean {
    const { popup, values } = this.opening ?? {};
    return popup !== undefined && (this.isWanted || values !== undefined) && containsDeep(popup, source);
  }

  /** Whether it is the icon beside the field that a run asks to fill in, which is no wrong click. */
  private opensTheStepsField(source: Element): boolean {
    const [step, { field, opener }] = [this.watcher.view?.step, this.opening ?? ({} as Partial<Opening>)];
    if (!(field && opener) || opener === field || step?.action !== "input") return false;
    return refOf(field) === step.highlight && containsDeep(opener, source) && !opener.textContent.trim();
  }
}

/** Return the picker that has opened since the field was entered, if `source` is in it. */
function popupOf({ field, before }: Opening, source: Element): Element | undefined {
  if (before?.elements.has(controlFor(source) ?? source)) return undefined;
  const popup = calendarNear(field)?.popup;
  return popup && containsDeep(popup, source) ? popup : undefined;
}

function valuesOutside({ field, popup }: Opening): Map<Element, string | undefined> {
  const fields = [...(field.getRootNode() as ParentNode).querySelectorAll("input")].filter(
    (each) => isTextField(each) && each.checkVisibility() && !popup?.contains(each),
  );
  // Another field counts only if it shares the picker, as the end of a range does.
  const own = fields.filter((each) => each === field || field.parentElement?.parentElement?.contains(each));
  return new Map(own.map((each) => [each, rawValueOf(each)]));
}
