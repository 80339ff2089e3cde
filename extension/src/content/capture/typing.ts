/** Captures typing as one step a field, however it is interrupted, corrected or pasted. Sliders count too. */
import type { Action, ActionSnapshot } from "../../shared/messages";
import { MASK } from "../../shared/private-text";
import { mayBecomePrivate, setTypingField } from "../privacy/secrets";
import { controlFor, isTextField } from "../scan/roles";
import { fieldContentOf, rawValueOf } from "../scan/states";
import { focusedElement, sourceOf } from "../scan/tree";
import type { PointerCapture } from "./pointer";
import type { TentativeActions } from "./tentative";
import type { ActionBuffer, Watcher } from "./watcher";

const PAUSE_MS = 1500;
// A suggestion has to arrive before the person has gone on to Save.
const SUGGESTION_PAUSE_MS = 400;

interface FieldEdit {
  field: Element;
  snapshot: ActionSnapshot;
  type: "input" | "paste";
  /** The action that the next report replaces. */
  reported?: Action;
  /** The watcher's phase when the edit began. Within that phase, returning to the field continues the edit. */
  phase: number;
  /** The field's last value, unless the person was deleting. A tag field empties itself. */
  lastValue?: string;
}

export class TypingCapture implements ActionBuffer {
  private readonly edits = new WeakMap<Element, FieldEdit>();
  private open?: FieldEdit;
  private pause?: number;
  private composing = false;
  private isDeleting = false;
  private latest?: FieldEdit;
  private opener?: Action;

  constructor(
    private readonly watcher: Watcher,
    private readonly pointer: PointerCapture,
    private readonly tentative: TentativeActions,
  ) {
    // Editors and input masks cancel a key, `beforeinput` or `paste`, and change the text themselves.
    for (const type of ["keydown", "beforeinput", "paste", "cut", "input"] as const) {
      watcher.on(type, (event) => this.onEvent(event));
    }
    for (const type of ["compositionstart", "compositionend"] as const) {
      watcher.on(type, () => {
        this.composing = type === "compositionstart";
      });
    }
    // Someone who turns to another window may be looking up the rest of a number.
    watcher.on(
      "focusout",
      () => (this.open?.field === focusedElement() && this.isUnfinished) || this.finish(),
    );
    watcher.signal.addEventListener("abort", () => {
      clearTimeout(this.pause);
      setTypingField();
    });
    pointer.onSlide = (slider) => this.openEdit(slider, false);
  }

  finish(): void {
    const { open } = this;
    clearTimeout(this.pause);
    this.open = undefined;
    setTypingField();
    if (open)
      this.report(
        open,
        valueIn(open.field) === "" && !this.isDeleting ? open.lastValue : valueIn(open.field),
      );
  }

  /** Report a value that a widget has put into its field, in place of the click that opened the widget. */
  reportValue(field: Element, opener?: Action): void {
    this.opener = opener;
    this.openEdit(field, true);
    this.opener = undefined;
    this.finish();
  }

  private onEvent(event: Event): void {
    const source = sourceOf(event);
    const field = source && (isTextField(source) ? source : controlFor(source));
    if (!field || !changesValue(event, field)) return;
    // A password manager fills by script. So does the page, but it has reported its own step by then.
    if (!event.isTrusted && (field !== focusedElement() || (this.watcher.isReacting && !this.open))) return;
    const isNew = this.open?.field !== field && !this.resumableEdit(field);
    const edit = this.openEdit(
      field,
      event.type === "input",
      isNew && event.type === "paste" ? "paste" : "input",
    );
    if (event.type === "keydown") edit.type = "input";
    if (event.type !== "input")
      this.isDeleting = /^(cut|Backspace|Delete|delete|history)/.test(
        (event as KeyboardEvent).key ?? (event as InputEvent).inputType ?? event.type,
      );
    if (field instanceof HTMLInputElement) edit.lastValue = valueIn(field) || edit.lastValue;
  }

  private openEdit(field: Element, isLate: boolean, type: FieldEdit["type"] = "input"): FieldEdit {
    if (this.open?.field !== field) {
      this.finish();
      this.open = this.resumableEdit(field) ?? this.begin(field, isLate, type);
    }
    const edit = this.open;
    this.latest = edit;
    setTypingField(field, this.watcher.isRecording);
    if (this.pointer.latest?.element === field) this.tentative.drop(this.pointer.latest.snapshot);
    clearTimeout(this.pause);
    const isForSuggestions = !(this.watcher.isRecording || this.watcher.view);
    this.pause = setTimeout(() => this.onPause(), isForSuggestions ? SUGGESTION_PAUSE_MS : PAUSE_MS);
    return edit;
  }

  private resumableEdit(field: Element): FieldEdit | undefined {
    const { latest } = this;
    // Some pages recreate the field for every key.
    const isRecreated =
      latest &&
      !latest.field.isConnected &&
      ["id", "name", "aria-label", "placeholder"].every(
        (name) => latest.field.getAttribute(name) === field.getAttribute(name),
      );
    if (isRecreated) this.edits.set(field, Object.assign(latest, { field }));
    const edit = this.edits.get(field);
    return edit?.phase === this.watcher.phase ? edit : undefined;
  }

  private begin(field: Element, isLate: boolean, type: FieldEdit["type"]): FieldEdit {
    const { watcher, pointer } = this;
    const press = pointer.latest;
    const wasClicked = press?.element === field && watcher.snapshot === press.snapshot;
    const snapshot = wasClicked ? press.snapshot : watcher.beginAction(field, undefined, isLate);
    const click = watcher.last?.action.snapshot === snapshot ? watcher.last.action : undefined;
    const edit = { field, snapshot, type, reported: click ?? this.opener, phase: watcher.phase };
    this.edits.set(field, edit);
    // Report the step now, so that the screens that follow belong to it.
    if (watcher.isRecording) this.report(edit, undefined);
    return edit;
  }

  private onPause(): void {
    if (!(this.composing || this.isUnfinished)) this.finish();
  }

  private get isUnfinished(): boolean {
    return this.open !== undefined && mayBecomePrivate(this.open.field, rawValueOf(this.open.field) ?? "");
  }

  private report(edit: FieldEdit, value: string | undefined): void {
    edit.reported = this.watcher.report(edit.type, edit.snapshot, { value, replaces: edit.reported?.id });
  }
}

/** Whether the event is someone changing the field's value. */
function changesValue(event: Event, field: Element): boolean {
  const isSlider = field.role === "slider" || field.matches("[type=range], [type=color]");
  if (!(isSlider || isTextField(field)) || field.matches("[readonly], :disabled")) return false;
  if (event instanceof KeyboardEvent) {
    const keys = isSlider ? /^(Arrow.*|Page.*|Home|End)$/ : /^(.|Backspace|Delete)$/u;
    return keys.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
  }
  // Enter in a one-line field fires `insertLineBreak`, but changes nothing.
  return !(field instanceof HTMLInputElement && (event as InputEvent).inputType === "insertLineBreak");
}

function valueIn(field: Element): string | undefined {
  const value = fieldContentOf(field, true)?.value;
  return value === MASK ? undefined : value;
}
