/** Holds the masking rules of this page's site and recording, which apply beyond the secrets. */
import type { Privacy } from "../../shared/messages";
import type { Element as Facts } from "../../shared/protocol";
import { selfAndAncestors } from "../scan/tree";

const LABELLED = /^(button|checkbox|link|menuitem.*|radio|switch|tab)$/;
const NAVIGATION = "nav, [role=navigation], [role=menu], [role=menubar], [role=tablist]";
const ITEM = "tr, li, article, [role=row], [role=listitem]";
const FIELDS = /^(combobox|listbox|searchbox|slider|spinbutton|textbox)$/;

/** The current rules. Until the background has sent them, everything is private. */
export const rules = {
  labelsOnly: true,
  contacts: true,
  selector: "",
  parameters: [] as string[],
  secrets: [] as string[],
  secretFields: [] as Facts[],
};

/** Blurred elements with their selectors. They stay masked when a selector comes to match another element. */
export const blurredElements = new WeakMap<Element, string>();

/** Apply the rules, and return whether they changed. A selector that the browser cannot parse masks everything. */
export function applyRules({
  labelsOnly,
  contacts,
  selectors,
  parameters,
  secrets,
  secretFields = [],
}: Privacy): boolean {
  // Secrets are not compared: most came from this page, and are no reason to scan it again.
  rules.secrets = secrets;
  const before = JSON.stringify(rules);
  const readable = selectors.filter((selector) => CSS.supports(`selector(:is(${selector}))`));
  Object.assign(rules, {
    labelsOnly: labelsOnly || readable.length < selectors.length,
    contacts,
    parameters,
    secretFields,
    selector: readable.join(", "),
  });
  return JSON.stringify(rules) !== before;
}

export function matchesMaskSelector(element: Element): boolean {
  const pointed = blurredElements.get(element);
  return (
    rules.selector !== "" &&
    (element.matches(rules.selector) || (pointed !== undefined && rules.selector.includes(pointed)))
  );
}

/** Whether a field has a masked descendant, which is then part of an editor's or a select's value. */
export function containsMasked(field: Element): boolean {
  return rules.selector !== "" && [...field.querySelectorAll("*")].some(matchesMaskSelector);
}

export function isMasked(element: Element): boolean {
  return rules.selector !== "" && [...selfAndAncestors(element)].some(matchesMaskSelector);
}

/** Whether a control's name is the app's wording, and not a record's. */
export function hasOwnLabel(control: Element, role: string | undefined): boolean {
  if (!(LABELLED.test(role ?? "") || FIELDS.test(role ?? ""))) return false;
  if (control.closest(NAVIGATION)) return true;
  if (role === "link")
    return /btn|button/.test(control.getAttribute("class") ?? "") && !control.closest(ITEM);
  // A button that opens a list shows what was chosen there.
  if (role === "button" && control.ariaHasPopup === "listbox") return false;
  const item = control.closest(ITEM);
  if (!item) return true;
  // A label that the neighbouring item has too is the app's, and not a record's.
  const words = control.ariaLabel ?? control.textContent.trim();
  const others =
    (item.nextElementSibling ?? item.previousElementSibling)?.querySelectorAll(control.localName) ?? [];
  return words !== "" && [...others].some((other) => (other.ariaLabel ?? other.textContent.trim()) === words);
}

/** Whether the text drawn in an element is a label. What is drawn in a field is its value. */
export function showsLabel(element: Element, role: string | undefined): boolean {
  if (element instanceof HTMLLabelElement) return element.control !== null && !element.closest(ITEM);
  return LABELLED.test(role ?? "") && hasOwnLabel(element, role);
}
