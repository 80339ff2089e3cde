/** Puts a value into a field in a way that its framework notices, and reads it back. */
import { decimalMarkOf, isSameValue } from "../../shared/formatting";
import { centre } from "../../shared/geometry";
import { sleep } from "../../shared/timing";
import { boxOf, editorAround } from "../scan/boxes";
import { toIsoDate } from "../scan/dates";
import { isToggle } from "../scan/roles";
import { rawValueOf } from "../scan/states";
import { focusedElement } from "../scan/tree";
import { steppersOf } from "../scan/widgets";
import { elementUnderOverlay, type HitTarget, nextFrame } from "./actionability";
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

/** Gives the field anew each time, since some pages draw it again for every change. */
export type FieldGetter = () => Element;

/** `goesOn` says whether the person still wants it, where it takes many presses. */
export async function enterText(
  field: FieldGetter,
  target: HitTarget,
  given: string,
  shouldContinue: () => boolean,
): Promise<void> {
  const text = field().matches("input[type=date]") ? toIsoDate(given) : given;
  if (wouldRejectDate(field(), text)) throw failed(`This field does not take “${given}”.`);
  if (field().matches(BUTTON_INPUTS)) throw failed("This is no field.");
  const isPlain = field().matches("input, textarea") && !editorAround(field());
  if (!isPlain && rawValueOf(field()) === undefined) throw failed("A script cannot type into this.");
  // A click would set a slider, or open a colour's picker.
  if (!field().matches("[type=range], [type=color], [type=file]")) await click(target);
  focus(field());
  if (!isPlain) await pasteIntoEditor(field(), text);
  else if (!fill(field() as HTMLInputElement, text)) {
    const isMasked = !(steppersOf(field()) || field().matches("[readonly]"));
    await (isMasked ? typeByKeys(field, text) : stepNumberTo(field, text, shouldContinue));
  }
  const isConsumed = (held: string) => held === "" && field() instanceof HTMLInputElement;
  // A field of tags empties itself. The step's own checks say whether that is as it should be.
  await waitForValue(() => holdsValue(field(), text) || isConsumed(rawValueOf(field()) ?? ""));
}

export async function selectOption(
  field: FieldGetter,
  target: HitTarget,
  label: string,
  shouldContinue: () => boolean,
): Promise<void> {
  const list = field();
  if (!(list instanceof HTMLSelectElement)) return enterText(field, target, label, shouldContinue);
  const labels = list.multiple && optionsFor(list, label).length === 0 ? label.split(", ") : [label];
  const wanted = labels.map((each) => {
    const [option, duplicate] = optionsFor(list, each);
    if (!option || (duplicate && duplicate.value !== option.value))
      throw failed(option ? `Several options are called “${each}”.` : `There is no option “${each}”.`);
    return option;
  });
  focus(list);
  for (const option of list.options) option.selected = wanted.includes(option);
  dispatchChange(list);
  await waitForValue(() => wanted.every((option) => option.selected || !option.isConnected));
}

export async function setChecked(field: FieldGetter, target: HitTarget, isWanted: boolean): Promise<void> {
  const isSet = () => {
    const box = field();
    return (isToggle(box) ? box.checked : box.ariaChecked === "true") === isWanted;
  };
  if (!isSet()) await click(target);
  await waitForValue(isSet);
}

/** As the field holds it, unmasked. A list may be given an option's label or the app's own value for it. */
export function holdsValue(field: Element, given: string): boolean {
  const held = rawValueOf(field) ?? "";
  if (field instanceof HTMLSelectElement)
    return normalize(held) === normalize(given) || optionsFor(field, given).some(({ selected }) => selected);
  // The value of a number field has a dot in any language.
  const language = field.matches("[type=number]")
    ? "en"
    : (field.closest("[lang]")?.getAttribute("lang") ?? "");
  return isSameValue(held, field.matches("[type=date]") ? toIsoDate(given) : given, decimalMarkOf(language));
}

/** A field for a date or a time empties itself when it is given anything else. */
function wouldRejectDate(field: Element, text: string): boolean {
  if (!(text && field instanceof HTMLInputElement && /date|time|month|week/.test(field.type))) return false;
  return Object.assign(document.createElement("input"), { type: field.type, value: text }).value === "";
}

/** Answers whether the field takes typing. */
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

/** An input mask cancels each key and writes the text itself, so it has to be given one key at a time. */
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

/** Presses a number field's own buttons, for as long as each press brings it nearer. */
async function stepNumberTo(field: FieldGetter, text: string, shouldContinue: () => boolean): Promise<void> {
  const gap = () => Number(text) - Number(rawValueOf(field()));
  if (!(text && steppersOf(field())) || Number.isNaN(gap())) throw failed("This field does not take typing.");
  for (let left = MAX_PRESSES; gap() !== 0; left--) {
    const before = gap();
    const button = steppersOf(field())?.[before > 0 ? "up" : "down"];
    // Nobody was asked about sending a form.
    const sends = button instanceof HTMLButtonElement && button.type === "submit" && button.form;
    if (!button || sends || left === 0 || !shouldContinue()) throw failed(VALUE_REJECTED);
    const point = centre(boxOf(button));
    const hit = elementUnderOverlay(point);
    if (!(hit && button.contains(hit))) throw failed("Something covers its buttons.");
    await click({ point, hit });
    await waitForValue(() => Math.abs(gap()) < Math.abs(before));
  }
}

/** An editor keeps its own model of the text, which a paste is the one sure way into. */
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

/** By its label, and failing that by the app's own value for it. */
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
