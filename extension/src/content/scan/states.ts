/** Reads a control's value and state. */

import { MASK } from "../../shared/private-text";
import type { ElementState } from "../../shared/protocol";
import { containsMasked, isMasked, rules } from "../privacy/rules";
import { isContactField, isSecret, mask, maskValue, mayBecomePrivate } from "../privacy/secrets";
import { editorAround } from "./boxes";
import { pickedDates, toLocalDate } from "./dates";
import { cleanText } from "./names";
import { isFlagged } from "./notices";
import { isTextField, isToggle } from "./roles";

const VALUE_CHARS = 20_000;
const OPTION_CHARS = 200;
const FLAGS = new Map(
  (["checked", "disabled", "expanded", "invalid", "pressed", "selected"] as const).map((flag) => [
    `aria-${flag}`,
    flag,
  ]),
);

export function stateOf(
  element: Element,
  attributes = element.getAttributeNames(),
): ElementState | undefined {
  const state: ElementState = {};
  for (const name of attributes) {
    const flag = FLAGS.get(name);
    if (flag) state[flag] = element.getAttribute(name) === "true";
  }
  // `invalid: false` is dropped, or a field would change merely by being validated.
  if (!state.invalid) delete state.invalid;
  if (element.matches(":disabled")) state.disabled = true;
  if (attributes.includes("aria-haspopup") && element.ariaHasPopup !== "false") state.expanded ??= false;
  if (isToggle(element)) state.checked = element.checked;
  else if (element instanceof HTMLOptionElement) state.selected = element.selected;
  else if (element.localName === "summary") state.expanded = element.parentElement?.hasAttribute("open");
  else Object.assign(state, fieldContentOf(element));
  // A flow from Chrome's Recorder knows an option only by its value.
  if (element instanceof HTMLSelectElement && state.value && !state.value.includes(MASK)) {
    const option = mask(element.value).slice(0, OPTION_CHARS);
    if (option && option !== state.value) state.option = option;
  }
  if (element.matches("input[type=date]") && state.value) state.option = toLocalDate(state.value);
  const picked = pickedDates.get(element);
  if (picked && picked.held === state.value) state.option = picked.given;
  if (state.filled !== undefined || isToggle(element)) {
    if (isFlagged(element)) state.flagged = true;
  } else if (state.checked === undefined && state.selected === undefined && isTicked(element)) {
    state.checked = true;
  }
  return Object.keys(state).length > 0 ? state : undefined;
}

/** Whether a menu's item shows by a style alone that it is chosen. */
function isTicked(item: Element): boolean {
  if (!item.parentElement?.closest("[role=combobox], [role=listbox], [role=menu]")) return false;
  const drawn = ["::before", "::after"].map((part) => getComputedStyle(item, part).content);
  return drawn.some((each) => /[✓✔☑🗸]/u.test(each)) || item.matches(".selected, .checked, li.selected > *");
}

/** Return a field's masked value. For a secret, it says only whether the field is filled. */
export function fieldContentOf(
  field: Element,
  evenUnfinished = false,
): Pick<ElementState, "filled" | "secret" | "value"> | undefined {
  const value = rawValueOf(field);
  if (value === undefined) return undefined;
  const filled = field instanceof HTMLSelectElement ? field.value !== "" : value !== "";
  if (rules.labelsOnly || isMasked(field) || containsMasked(field) || isContactField(field))
    return { filled };
  if (isSecret(field)) return { filled, secret: true };
  if (!evenUnfinished && mayBecomePrivate(field, value)) return { filled };
  return { filled, value: maskValue(value).slice(0, VALUE_CHARS) };
}

/** Return a field's unmasked value, or undefined if the element is no field. */
export function rawValueOf(field: Element): string | undefined {
  if (field instanceof HTMLSelectElement) {
    return Array.from(field.selectedOptions, (option) => cleanText(option.label)).join(", ");
  }
  if (field instanceof HTMLInputElement) {
    if (field.type === "file") return Array.from(field.files ?? [], (file) => file.name).join(", ");
    return isTextField(field) || field.type === "range" || field.type === "color" ? field.value : undefined;
  }
  const editor = editorAround(field);
  if (field instanceof HTMLTextAreaElement && !editor) return field.value;
  if (!isTextField(field)) return field.ariaValueText ?? field.ariaValueNow ?? undefined;
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText has the line breaks
  const text = ((editor ?? field) as HTMLElement).innerText.replace(/[\u200b\ufeff]/g, "");
  return (editor ? withoutLineNumbers(editor, text).replaceAll("\u00a0", " ") : text).trim();
}

/** Remove the line numbers of an editor that draws its own text. They count up, and stand left of all else. */
function withoutLineNumbers(editor: Element, text: string): string {
  const parts = [...editor.querySelectorAll(":not(textarea, :has(*))")].filter(
    (each) => each.textContent.trim() && each.checkVisibility({ visibilityProperty: true }),
  );
  const edge = Math.min(...parts.map((each) => each.getBoundingClientRect().right));
  const gutter = parts.filter((each) => each.getBoundingClientRect().left < edge);
  const numbers = gutter.map((each) => each.textContent.trim());
  const countsUp = numbers.every((each, at) => Number(each) === Number(numbers[0]) + at);
  const isTheText = gutter.length === parts.length && numbers.join() !== "1";
  if (!countsUp || isTheText) return text;
  return text
    .split("\n")
    .filter((line) => !(line.trim() === numbers[0] && numbers.shift()))
    .join("\n");
}
