/** Puts a value into a field in a way that its framework notices, and reads it back. */
import { decimalMarkOf, isSameValue } from "../../shared/formatting";
import { centre } from "../../shared/geometry";
import { sleep } from "../../shared/timing";
import { boxOf, editorAround } from "../page/boxes";
import { asHeld } from "../page/dates";
import { isToggle } from "../page/roles";
import { rawValueOf } from "../page/states";
import { focused } from "../page/tree";
import { steppersOf } from "../page/widgets";
import { keyEvent } from "./keyboard";
import { click, focus } from "./mouse";
import { type Aim, beneathOverlay, nextFrame } from "./readiness";
import { failed } from "./refusals";

const READ_BACK_MS = 500;
// An editor learns of a selection from an event that comes later.
const SELECTION_MS = 30;
const MOST_PRESSES = 200;
const NOT_TAKEN = "The field did not take the value. Enter it yourself.";
const PRESSED = "[type=submit], [type=image], [type=button], [type=reset], [type=checkbox], [type=radio]";
const TYPED = /^(text|textarea|search|email|url|tel|number)$/;

/** Gives the field anew each time, since some pages draw it again for every change. */
export type Field = () => Element;

/** `goesOn` says whether the person still wants it, where it takes many presses. */
export async function type(field: Field, aim: Aim, given: string, goesOn: () => boolean): Promise<void> {
  const text = field().matches("input[type=date]") ? asHeld(given) : given;
  if (wouldBeDropped(field(), text)) throw failed(`This field does not take “${given}”.`);
  if (field().matches(PRESSED)) throw failed("This is no field.");
  const isPlain = field().matches("input, textarea") && !editorAround(field());
  if (!isPlain && rawValueOf(field()) === undefined) throw failed("A script cannot type into this.");
  // A click would set a slider, or open a colour's picker.
  if (!field().matches("[type=range], [type=color], [type=file]")) await click(aim);
  focus(field());
  if (!isPlain) await write(field(), text);
  else if (!fill(field() as HTMLInputElement, text)) {
    const isMasked = !(steppersOf(field()) || field().matches("[readonly]"));
    await (isMasked ? typeByKeys(field, text) : countTo(field, text, goesOn));
  }
  const isTaken = (held: string) => held === "" && field() instanceof HTMLInputElement;
  // A field of tags empties itself. The step's own checks say whether that is as it should be.
  await readBack(() => holdsValue(field(), text) || isTaken(rawValueOf(field()) ?? ""));
}

export async function select(field: Field, aim: Aim, label: string, goesOn: () => boolean): Promise<void> {
  const list = field();
  if (!(list instanceof HTMLSelectElement)) return type(field, aim, label, goesOn);
  const labels = list.multiple && optionsFor(list, label).length === 0 ? label.split(", ") : [label];
  const wanted = labels.map((each) => {
    const [option, twin] = optionsFor(list, each);
    if (!option || (twin && twin.value !== option.value))
      throw failed(option ? `Several options are called “${each}”.` : `There is no option “${each}”.`);
    return option;
  });
  focus(list);
  for (const option of list.options) option.selected = wanted.includes(option);
  announce(list);
  await readBack(() => wanted.every((option) => option.selected || !option.isConnected));
}

export async function tick(field: Field, aim: Aim, isWanted: boolean): Promise<void> {
  const isSet = () => {
    const box = field();
    return (isToggle(box) ? box.checked : box.ariaChecked === "true") === isWanted;
  };
  if (!isSet()) await click(aim);
  await readBack(isSet);
}

/** As the field holds it, unmasked. A list may be given an option's label or the app's own value for it. */
export function holdsValue(field: Element, given: string): boolean {
  const held = rawValueOf(field) ?? "";
  if (field instanceof HTMLSelectElement)
    return plain(held) === plain(given) || optionsFor(field, given).some(({ selected }) => selected);
  // The value of a number field has a dot in any language.
  const language = field.matches("[type=number]")
    ? "en"
    : (field.closest("[lang]")?.getAttribute("lang") ?? "");
  return isSameValue(held, field.matches("[type=date]") ? asHeld(given) : given, decimalMarkOf(language));
}

/** A field for a date or a time empties itself when it is given anything else. */
function wouldBeDropped(field: Element, text: string): boolean {
  if (!(text && field instanceof HTMLInputElement && /date|time|month|week/.test(field.type))) return false;
  return Object.assign(document.createElement("input"), { type: field.type, value: text }).value === "";
}

/** Answers whether the field takes typing. */
function fill(field: HTMLInputElement | HTMLTextAreaElement, text: string): boolean {
  const last = [...text].at(-1) ?? "Backspace";
  const isTyped = TYPED.test(field.type) && !field.readOnly;
  if (isTyped) field.select();
  if (isTyped && !keyEvent(field, "keydown", last)) return false;
  if (isTyped && document.execCommand(text ? "insertText" : "delete", false, text)) {
    keyEvent(field, "keyup", last);
    field.dispatchEvent(new Event("change", { bubbles: true }));
    return true;
  }
  if (field.readOnly && !/date|time|picker|calendar/i.test(field.className + field.id + field.name))
    return false;
  // React's own setter is in the page's world, so it sees this as a change that it did not make.
  field.value = text;
  announce(field);
  return true;
}

/** An input mask cancels each key and writes the text itself, so it has to be given one key at a time. */
async function typeByKeys(field: Field, text: string): Promise<void> {
  (field() as HTMLInputElement).select();
  for (const key of ["Backspace", ...text]) {
    const [on, isDeleting] = [field(), key === "Backspace"];
    const isLeft = keyEvent(on, "keydown", key) && (isDeleting || keyEvent(on, "keypress", key));
    if (isLeft && focused() === on) document.execCommand(isDeleting ? "delete" : "insertText", false, key);
    keyEvent(on, "keyup", key);
    // A mask may move its caret in a timer.
    await sleep(0);
  }
  field().dispatchEvent(new Event("change", { bubbles: true }));
}

/** Presses a number field's own buttons, for as long as each press brings it nearer. */
async function countTo(field: Field, text: string, goesOn: () => boolean): Promise<void> {
  const gap = () => Number(text) - Number(rawValueOf(field()));
  if (!(text && steppersOf(field())) || Number.isNaN(gap())) throw failed("This field does not take typing.");
  for (let left = MOST_PRESSES; gap() !== 0; left--) {
    const before = gap();
    const button = steppersOf(field())?.[before > 0 ? "up" : "down"];
    // Nobody was asked about sending a form.
    const sends = button instanceof HTMLButtonElement && button.type === "submit" && button.form;
    if (!button || sends || left === 0 || !goesOn()) throw failed(NOT_TAKEN);
    const point = centre(boxOf(button));
    const hit = beneathOverlay(point);
    if (!(hit && button.contains(hit))) throw failed("Something covers its buttons.");
    await click({ point, hit });
    await readBack(() => Math.abs(gap()) < Math.abs(before));
  }
}

/** An editor keeps its own model of the text, which a paste is the one sure way into. */
async function write(editor: Element, text: string): Promise<void> {
  if (keyEvent(editor, "keydown", "Ctrl+A")) document.execCommand("selectAll");
  keyEvent(editor, "keyup", "Ctrl+A");
  await sleep(SELECTION_MS);
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new ClipboardEvent("paste", {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  const isLeft = text ? editor.dispatchEvent(paste) : keyEvent(editor, "keydown", "Backspace");
  if (isLeft) document.execCommand(text ? "insertText" : "delete", false, text);
}

/** By its label, and failing that by the app's own value for it. */
function optionsFor(list: HTMLSelectElement, wanted: string): HTMLOptionElement[] {
  const open = [...list.options].filter((option) => !option.matches(":disabled"));
  const tests = [
    ({ label }: HTMLOptionElement) => label.trim() === wanted,
    ({ label }: HTMLOptionElement) => plain(label) === plain(wanted),
    ({ value }: HTMLOptionElement) => value === wanted,
  ];
  return tests.map((test) => open.filter(test)).find((found) => found.length > 0) ?? [];
}

function announce(field: Element): void {
  for (const type of ["input", "change"])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

async function readBack(holds: () => boolean): Promise<void> {
  const deadline = performance.now() + READ_BACK_MS;
  do await nextFrame();
  while (!holds() && performance.now() < deadline);
  if (!holds()) throw failed(NOT_TAKEN);
}

const plain = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
