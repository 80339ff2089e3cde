/** Typing is one step a field, however it is interrupted, corrected or pasted. */
import type { Action, Moment } from "../../shared/messages";
import { MASK } from "../../shared/private-text";
import { controlFor, isTextField } from "../page/roles";
import { contentOf } from "../page/states";
import { focused, sourceOf } from "../page/tree";
import type { Holder, Watcher } from "../watcher";
import type { Pointer } from "./pointer";

const PAUSE_MS = 1500;
// Half of a card's number or an address matches no pattern yet.
const MAY_BECOME_PRIVATE = /\d[\d\s().-]{3,}$|@\S*$/;

interface Entry {
  field: Element;
  moment: Moment;
  /** What the next report replaces. */
  reported?: Action;
  isOpen: boolean;
}

export class Typing implements Holder {
  private entry?: Entry;
  private pause?: number;
  private composing = false;

  constructor(
    private readonly watcher: Watcher,
    private readonly pointer: Pointer,
  ) {
    // Editors such as Draft.js cancel `beforeinput` or `paste` and change the text themselves.
    for (const type of ["beforeinput", "paste", "cut", "input"] as const) {
      watcher.on(type, (event) => this.onEdit(event));
    }
    watcher.on("compositionstart", () => {
      this.composing = true;
    });
    watcher.on("compositionend", () => {
      this.composing = false;
    });
    watcher.on("focusout", () => this.entry?.isOpen && this.finish());
    watcher.signal.addEventListener("abort", () => clearTimeout(this.pause));
  }

  finish(): void {
    clearTimeout(this.pause);
    if (!this.entry?.isOpen) return;
    this.entry.isOpen = false;
    this.report(this.entry, valueIn(this.entry.field));
  }

  private onEdit(event: Event): void {
    const source = sourceOf(event);
    const field = source && (isTextField(source) ? source : controlFor(source));
    if (!field || !isTextField(field) || field.matches(":read-only")) return;
    // Enter in a one-line field announces a line break, and makes none.
    if (field instanceof HTMLInputElement && (event as InputEvent).inputType === "insertLineBreak") return;
    // A password manager fills by script. So does the page, but it has reported its own step by then.
    if (!event.isTrusted && (field !== focused() || this.watcher.isReacting)) return;

    const entry = this.entryFor(field, event.type === "input");
    entry.isOpen = true;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.onPause(entry), PAUSE_MS);
  }

  private entryFor(field: Element, isLate: boolean): Entry {
    const { watcher, pointer } = this;
    if (this.entry?.field === field && (this.entry.isOpen || watcher.last?.action === this.entry.reported)) {
      return this.entry;
    }
    const press = pointer.latest;
    const wasClicked = press?.element === field && watcher.moment === press.moment;
    if (wasClicked) pointer.forgetDoubtful();
    const moment = wasClicked ? press.moment : watcher.prepare(field, undefined, isLate);
    const click = watcher.last?.action.moment === moment ? watcher.last.action : undefined;
    this.entry = { field, moment, reported: click, isOpen: true };
    // Now, so that the screens that follow belong to this step.
    if (watcher.isRecording) this.report(this.entry, undefined);
    return this.entry;
  }

  private onPause(entry: Entry): void {
    if (!entry.isOpen || this.composing) return;
    if (!MAY_BECOME_PRIVATE.test(valueIn(entry.field) ?? "")) this.finish();
    else if (!this.watcher.isRecording) this.report(entry, undefined);
  }

  private report(entry: Entry, value: string | undefined): void {
    entry.reported = this.watcher.report("input", entry.moment, { value, replaces: entry.reported?.id });
  }
}

function valueIn(field: Element): string | undefined {
  const value = contentOf(field)?.value;
  return value === MASK ? undefined : value;
}
