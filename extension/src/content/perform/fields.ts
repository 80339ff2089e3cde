/** Puts a value into a field so that the page's framework sees it, and reads it back. */

import { decimalMarkOf, isSameValue } from "../../shared/formatting";
import { centre } from "../../shared/geometry";
import { sleep } from "../../shared/timing";
import { boxOf, editorAround } from "../scan/boxes";
import { pickedDates, toIsoDate } from "../scan/dates";
import { isToggle } from "../scan/roles";
import { rawValueOf } from "../scan/states";
import { focusedElement } from "../scan/tree";
import { steppersOf } from "../scan/widgets";
import { elementUnderOverlay, type HitTarget, nextFrame } from "./actionability";
import { DatePicker } from "./date-picking";
import { failed } from "./errors";
import { dispatchKey } from "./keyboard";
import { click, focus } from "./mouse";

const READ_BACK_MS = 500;
// An editor learns of a selection from an event that comes later.
const SELECTION_MS = 30;
const MAX_PRESSES = 200;
const VALUE_REJECTED = "The field did not take the value. Enter it yourself.";
const BUTTON_INPUTS =
  "[type=submit], [type=image], [type=button], [type=reset], [type=checkbox], [type=radio]";
const TEXT_INPUT_TYPES = /^(text|textarea|search|email|url|tel|number)$/;

/** Looks the field up on each call, since some pages recreate it for every change. */
export type FieldGetter = () => Element;

/** Enter text into a field and verify it. `shouldContinue` is asked where that takes many presses. */
export async function enterText(
  field: FieldGetter,
  target: HitTarget,
  given: string,
  shouldContinue: () => boolean,
  maySave = true,
): Promise<void> {
  const text = field().matches("input[type=date]") ? toIsoDate(given) : given;
  if (wouldRejectDate(field(), text)) throw failed("This field does not take “{value}”.", { value: given });
  if (field().matches(BUTTON_INPUTS)) throw failed("This is not a field.");
  const isPlain = field().matches("input, textarea") && !editorAround(field());
  if (!isPlain && rawValueOf(field()) === undefined) throw failed("A script cannot type into this.");
  const datePicker = new DatePicker(field, text, shouldContinue);
  // A click would set a slider, or open a colour's picker.
  if (!field().matches("[type=range], [type=color], [type=file]")) await click(target);
  focus(field());
  if (await datePicker.pick(maySave)) return;
  if (!isPlain) await pasteIntoEditor(field(), text);
  else if (!fill(field() as HTMLInputElement, text)) {
    const isMasked = !(steppersOf(field()) || field().matches("[readonly]"));
    await (isMasked ? typeByKeys(field, text) : stepNumberTo(field, text, shouldContinue));
  }
  const isConsumed = (held: string) => held === "" && field() instanceof HTMLInputElement;
  // A tag field empties itself. The step's conditions say whether that is right.
  await waitForValue(() => holdsValue(field(), text) || isConsumed(rawValueOf(field()) ?? ""));
}

export async function selectOption(
  field: FieldGetter,
  target: HitTarget,
  label: string,
  shouldContinue: () => boolean,
  value?: string,
): Promise<void> {
  const list = field();
  if (!(list instanceof HTMLSelectElement)) return enterText(field, target, label, shouldContinue);
  const labels = list.multiple && optionsFor(list, label).length === 0 ? label.split(", ") : [label];
  const wanted = labels.map((each) => {
    const byValue = labels.length === 1 ? [...list.options].filter((own) => own.value === value) : [];
    const [option, duplicate] = byValue.length > 0 ? byValue : optionsFor(list, each);
    if (!option || (duplicate && duplicate.value !== option.value))
      throw failed(option ? "Several options are called “{option}”." : "There is no option “{option}”.", {
        option: each,
      });
    return option;
  });
  const before = list.selectedIndex;
  focus(list);
  for (const option of list.options) option.selected = wanted.includes(option);
  dispatchChange(list);
  // A list of commands sets itself back. The step's conditions say whether that is right.
  await waitForValue(
    () => list.selectedIndex === before || wanted.every((option) => option.selected || !option.isConnected),
  );
}

export async function setChecked(field: FieldGetter, target: HitTarget, isWanted: boolean): Promise<void> {
  const isSet = () => {
    const box = field();
    return (isToggle(box) ? box.checked : box.ariaChecked === "true") === isWanted;
  };
  if (!isSet()) await click(target);
  await waitForValue(isSet);
}

/** Whether a field's unmasked value is the given one. A select matches by an option's label or its value. */
export function holdsValue(field: Element, given: string): boolean {
  const held = rawValueOf(field) ?? "";
  if (field instanceof HTMLSelectElement)
    return normalize(held) === normalize(given) || optionsFor(field, given).some(({ selected }) => selected);
  if (pickedDates.get(field)?.given === given && pickedDates.get(field)?.held === held) return true;
  // The value of a number field has a dot in any language.
  const language = field.matches("[type=number]")
    ? "en"
    : (field.closest("[lang]")?.getAttribute("lang") ?? "");
  return isSameValue(held, field.matches("[type=date]") ? toIsoDate(given) : given, decimalMarkOf(language));
}

/** Whether a date or time field would reject the text, which it does by emptying itself. */
function wouldRejectDate(field: Element, text: string): boolean {
  if (!(text && field instanceof HTMLInputElement && /date|time|month|week/.test(field.type))) return false;
  return Object.assign(document.createElement("input"), { type: field.type, value: text }).value === "";
}

/** Set a plain field's text in one go. Returns false if the field does not accept that. */
function fill(field: HTMLInputElement | HTMLTextAreaElement, text: string): boolean {
  const last = [...text].at(-1) ?? "Backspace";
  const isTyped = TEXT_INPUT_TYPES.test(field.type) && !field.readOnly;
  if (isTyped) field.select();
  if (isTyped && !dispatchKey(field, "keydown", last)) return false;
  if (isTyped && document.execCommand(text ? "insertText" : "delete", false, text)) {
    dispatchKey(field, "keyup", last);
    field.dispatchEvent(new Event("change", { bubbles: true }));
    return true;
  }
  if (field.readOnly && !/date|time|picker|calendar/i.test(field.className + field.id + field.name))
    return false;
  // React's own setter is in the page's world, so it sees this as a change that it did not make.
  field.value = text;
  dispatchChange(field);
  return true;
}

/** Type one key at a time, for an input mask that cancels each key and writes the text itself. */
async function typeByKeys(field: FieldGetter, text: string): Promise<void> {
  (field() as HTMLInputElement).select();
  for (const key of ["Backspace", ...text]) {
    const [on, isDeleting] = [field(), key === "Backspace"];
    const isDefaultAllowed =
      dispatchKey(on, "keydown", key) && (isDeleting || dispatchKey(on, "keypress", key));
    if (isDefaultAllowed && focusedElement() === on)
      document.execCommand(isDeleting ? "delete" : "insertText", false, key);
    dispatchKey(on, "keyup", key);
    // A mask may move its caret in a timer.
    await sleep(0);
  }
  field().dispatchEvent(new Event("change", { bubbles: true }));
}

/** Press a number field's own buttons, for as long as each press brings it nearer to the value. */
async function stepNumberTo(field: FieldGetter, text: string, shouldContinue: () => boolean): Promise<void> {
  const gap = () => Number(text) - Number(rawValueOf(field()));
  if (!(text && steppersOf(field())) || Number.isNaN(gap())) throw failed("This field does not take typing.");
  for (let left = MAX_PRESSES; gap() !== 0; left--) {
    const before = gap();
    const button = steppersOf(field())?.[before > 0 ? "up" : "down"];
    // A submit button is never pressed, since nobody has approved sending the form.
    const sends = button instanceof HTMLButtonElement && button.type === "submit" && button.form;
    if (!button || sends || left === 0 || !shouldContinue()) throw failed(VALUE_REJECTED);
    const point = centre(boxOf(button));
    const hit = elementUnderOverlay(point);
    if (!(hit && button.contains(hit))) throw failed("Something covers its buttons.");
    await click({ point, hit });
    await waitForValue(() => Math.abs(gap()) < Math.abs(before));
  }
}

/** Replace a rich editor's text by pasting, the one sure way into the editor's own model. */
async function pasteIntoEditor(editor: Element, text: string): Promise<void> {
  if (dispatchKey(editor, "keydown", "Ctrl+A")) document.execCommand("selectAll");
  dispatchKey(editor, "keyup", "Ctrl+A");
  await sleep(SELECTION_MS);
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new ClipboardEvent("paste", {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  const isDefaultAllowed = text ? editor.dispatchEvent(paste) : dispatchKey(editor, "keydown", "Backspace");
  if (isDefaultAllowed) document.execCommand(text ? "insertText" : "delete", false, text);
}

/** Return a select's enabled options with this label, or failing that with this value. */
function optionsFor(list: HTMLSelectElement, wanted: string): HTMLOptionElement[] {
  const open = [...list.options].filter((option) => !option.matches(":disabled"));
  const tests = [
    ({ label }: HTMLOptionElement) => label.trim() === wanted,
    ({ label }: HTMLOptionElement) => normalize(label) === normalize(wanted),
    ({ value }: HTMLOptionElement) => value === wanted,
  ];
  return tests.map((test) => open.filter(test)).find((found) => found.length > 0) ?? [];
}

function dispatchChange(field: Element): void {
  for (const type of ["input", "change"])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

async function waitForValue(holds: () => boolean): Promise<void> {
  const deadline = performance.now() + READ_BACK_MS;
  do await nextFrame();
  while (!holds() && performance.now() < deadline);
  if (!holds()) throw failed(VALUE_REJECTED);
}

const normalize = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
