/** What this page's site, and the person recording, want masked beyond the secrets. */
import type { Privacy } from "../../shared/messages";
import { lineageOf } from "../page/tree";

const LABELLED = /^(button|checkbox|link|menuitem.*|radio|switch|tab)$/;
const FIELDS = /^(combobox|listbox|searchbox|slider|spinbutton|textbox)$/;

/** Until the background has said otherwise, everything is private. */
export const rules = { labelsOnly: true, contacts: true, selector: "" };

/** Answers whether they are new. A selector that this browser cannot read masks everything. */
export function applyRules({ labelsOnly, contacts, selectors }: Privacy): boolean {
  const before = JSON.stringify(rules);
  const readable = selectors.filter((selector) => CSS.supports(`selector(:is(${selector}))`));
  Object.assign(rules, {
    labelsOnly: labelsOnly || readable.length < selectors.length,
    contacts,
    selector: readable.join(", "),
  });
  return JSON.stringify(rules) !== before;
}

export const isSelected = (element: Element): boolean =>
  rules.selector !== "" && element.matches(rules.selector);

export function isMasked(element: Element): boolean {
  return rules.selector !== "" && [...lineageOf(element)].some(isSelected);
}

/** Whether a control's name is the app's wording. In a table or a list of results it is a record's. */
export function hasOwnLabel(control: Element, role: string | undefined): boolean {
  const isListed =
    control.closest("tbody, [role=row]") ||
    (role === "link" && control.closest("li, article") && !control.closest("nav, [role=navigation]"));
  if (isListed) return role === "button" && !control.matches("[aria-label], [aria-labelledby], [title]");
  return LABELLED.test(role ?? "") || FIELDS.test(role ?? "");
}

/** Whether the text drawn in it is a label. What is drawn in a field is its value. */
export function showsLabel(element: Element, role: string | undefined): boolean {
  if (element instanceof HTMLLabelElement)
    return element.control !== null && !element.closest("tbody, [role=row]");
  return LABELLED.test(role ?? "") && hasOwnLabel(element, role);
}
