/** Typing is one step a field, however it is interrupted, corrected or pasted. So is moving a slider. */
import type { Action, Moment } from "../../shared/messages";
import { MASK } from "../../shared/private-text";
import { controlFor, isTextField } from "../page/roles";
import { contentOf, rawValueOf } from "../page/states";
import { focused, sourceOf } from "../page/tree";
import { isUnfinished, noteTyping } from "../privacy/secrets";
import type { Holder, Watcher } from "../watcher";
import type { Doubts } from "./doubts";
import type { Pointer } from "./pointer";

const PAUSE_MS = 1500;
// An offer of help has to come before the person has gone on to Save.
const NOTICED_PAUSE_MS = 400;

interface Entry {
  field: Element;
  moment: Moment;
  type: "input" | "paste";
  /** What the next report replaces. */
  reported?: Action;
  /** The watcher's stage when it began. Until that has passed, coming back to the field continues it. */
  stage: number;
  /** What it last held, unless the person was deleting. A field of tags empties itself. */
  lastValue?: string;
}

export class Typing implements Holder {
  private readonly entries = new WeakMap<Element, Entry>();
  private open?: Entry;
  private pause?: number;
  private composing = false;
  private isDeleting = false;
  private latest?: Entry;

  constructor(
    private readonly watcher: Watcher,
    private readonly pointer: Pointer,
    private readonly doubts: Doubts,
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
    watcher.on("focusout", () => (this.open?.field === focused() && this.isUnfinished) || this.finish());
    watcher.signal.addEventListener("abort", () => {
      clearTimeout(this.pause);
      noteTyping();
    });
    pointer.onSlide = (slider) => this.edit(slider, false);
  }

  finish(): void {
    const { open } = this;
    clearTimeout(this.pause);
    this.open = undefined;
    noteTyping();
    if (open)
      this.report(
        open,
        valueIn(open.field) === "" && !this.isDeleting ? open.lastValue : valueIn(open.field),
      );
  }

  private onEvent(event: Event): void {
    const source = sourceOf(event);
    const field = source && (isTextField(source) ? source : controlFor(source));
    if (!field || !changes(event, field)) return;
    // A password manager fills by script. So does the page, but it has reported its own step by then.
    if (!event.isTrusted && (field !== focused() || (this.watcher.isReacting && !this.open))) return;
    const isNew = this.open?.field !== field && !this.continued(field);
    const entry = this.edit(
      field,
      event.type === "input",
      isNew && event.type === "paste" ? "paste" : "input",
    );
    if (event.type === "keydown") entry.type = "input";
    if (event.type !== "input")
      this.isDeleting = /^(cut|Backspace|Delete|delete|history)/.test(
        (event as KeyboardEvent).key ?? (event as InputEvent).inputType ?? event.type,
      );
    if (field instanceof HTMLInputElement) entry.lastValue = valueIn(field) || entry.lastValue;
  }

  private edit(field: Element, isLate: boolean, type: Entry["type"] = "input"): Entry {
    if (this.open?.field !== field) {
      this.finish();
      this.open = this.continued(field) ?? this.begin(field, isLate, type);
    }
    const entry = this.open;
    this.latest = entry;
    noteTyping(field, this.watcher.isRecording);
    if (this.pointer.latest?.element === field) this.doubts.drop(this.pointer.latest.moment);
    clearTimeout(this.pause);
    const isNoticed = !(this.watcher.isRecording || this.watcher.view);
    this.pause = setTimeout(() => this.onPause(), isNoticed ? NOTICED_PAUSE_MS : PAUSE_MS);
    return entry;
  }

  private continued(field: Element): Entry | undefined {
    const { latest } = this;
    // Some pages make the field anew for every key.
    const isRemade =
      latest &&
      !latest.field.isConnected &&
      ["id", "name", "aria-label", "placeholder"].every(
        (name) => latest.field.getAttribute(name) === field.getAttribute(name),
      );
    if (isRemade) this.entries.set(field, Object.assign(latest, { field }));
    const entry = this.entries.get(field);
    return entry?.stage === this.watcher.stage ? entry : undefined;
  }

  private begin(field: Element, isLate: boolean, type: Entry["type"]): Entry {
    const { watcher, pointer } = this;
    const press = pointer.latest;
    const wasClicked = press?.element === field && watcher.moment === press.moment;
    const moment = wasClicked ? press.moment : watcher.prepare(field, undefined, isLate);
    const click = watcher.last?.action.moment === moment ? watcher.last.action : undefined;
    const entry = { field, moment, type, reported: click, stage: watcher.stage };
    this.entries.set(field, entry);
    // Now, so that the screens that follow belong to this step.
    if (watcher.isRecording) this.report(entry, undefined);
    return entry;
  }

  private onPause(): void {
    if (!(this.composing || this.isUnfinished)) this.finish();
  }

  private get isUnfinished(): boolean {
    return this.open !== undefined && isUnfinished(this.open.field, rawValueOf(this.open.field) ?? "");
  }

  private report(entry: Entry, value: string | undefined): void {
    entry.reported = this.watcher.report(entry.type, entry.moment, { value, replaces: entry.reported?.id });
  }
}

/** Whether the event is someone changing the field's value. */
function changes(event: Event, field: Element): boolean {
  const isSlider = field.role === "slider" || field.matches("[type=range], [type=color]");
  if (!(isSlider || isTextField(field)) || field.matches("[readonly], :disabled")) return false;
  if (event instanceof KeyboardEvent) {
    const keys = isSlider ? /^(Arrow.*|Page.*|Home|End)$/ : /^(.|Backspace|Delete)$/u;
    return keys.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
  }
  // Enter in a one-line field announces a line break, and makes none.
  return !(field instanceof HTMLInputElement && (event as InputEvent).inputType === "insertLineBreak");
}

function valueIn(field: Element): string | undefined {
  const value = contentOf(field, true)?.value;
  return value === MASK ? undefined : value;
}
