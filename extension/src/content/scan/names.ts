/**
 * Computes accessible names and visible text, after https://www.w3.org/TR/accname-1.2/.
 *
 * The specification reads the values of fields into the names around them. That would leak secrets, and the
 * name would change with every record, so this leaves them out.
 */

import { MASK } from "../../shared/private-text";
import { isMasked, matchesMaskSelector, rules } from "../privacy/rules";
import { mask } from "../privacy/secrets";
import { labelsOf } from "./labels";
import { hiddenFieldFor, isEditor, isToggle } from "./roles";
import { drawnChildren, isInline, isRendered } from "./tree";

const NAME_CHARS = 200;
// Text is masked before it is shortened, so that no secret is cut into something unrecognisable.
const READ_CHARS = 1000;
const FIELDS = new Set(["input", "select", "textarea"]);
const ACTIONS =
  "button, [role=button], [role=menu], ul:has(a, button), div:has(> * > a, > a):has(> * + * > :is(a, button))";
const MENUS = "nav, aside, [role=navigation], [role=tab]";
const NAMED_BY_CONTENT =
  /^(button|checkbox|heading|link|menuitem.*|option|radio|switch|tab|treeitem|alert|status)$/;

export function nameOf(element: Element, role: string | undefined): string {
  const isField = FIELDS.has(element.localName);
  return cleanText(
    ariaName(element) ||
      (isField &&
        labelsOf(element)
          .map((label) => labelText(label, element))
          .join(" ")
          .trim()) ||
      (element instanceof HTMLInputElement && inputButtonLabel(element)) ||
      (element instanceof HTMLOptionElement && element.label) ||
      (!isField && (role ? NAMED_BY_CONTENT.test(role) && readText(element).trim() : firstLine(element))) ||
      element.getAttribute("alt") ||
      (isField &&
        !/\p{L}{2}/u.test(element.getAttribute("title") ?? "") &&
        element.getAttribute("placeholder")) ||
      element.getAttribute("title") ||
      element.getAttribute("placeholder") ||
      element.getAttribute("aria-placeholder") ||
      "",
  );
}

/** Return the name of an element that has no role. */
export const plainName = (element: Element): string => nameOf(element, undefined);

export function dialogName(dialog: Element): string {
  if (rules.labelsOnly || isMasked(dialog)) return "";
  const heading = dialog.querySelector("h1, h2, h3, h4, h5, h6, [role=heading], [class*=title]");
  return cleanText(ariaName(dialog) || (heading ? readUnlessMasked(heading) : ""));
}

/** Return an element's masked text. It is content and not a label, so a labels-only site gets none. */
export const textOf = (element: Element): string =>
  rules.labelsOnly ? "" : cleanText(readUnlessMasked(element));

/** Return a cell's text up to the buttons and menus that act on its record. */
export function textBeforeActions(cell: Element): string {
  if (rules.labelsOnly || isMasked(cell) || !cell.querySelector(ACTIONS)) return textOf(cell);
  let text = "";
  const isEndIn = (parent: Element): boolean =>
    drawnChildren(parent).some((node) => {
      if (node instanceof Text) text += node.data;
      if (!(node instanceof Element)) return false;
      if (node.matches(ACTIONS) && text.trim()) return true;
      if (node.querySelector(ACTIONS) && isReadable(node) && !matchesMaskSelector(node)) return isEndIn(node);
      text += readChild(node);
      return text.length > READ_CHARS;
    });
  isEndIn(cell);
  return cleanText(text);
}

/** Return the start of an element's text, with a line for each block, such as a sender, a subject and a time. */
export function linesOf(element: Element, length: number, endsAt: (part: Element) => boolean): string {
  const whole = textOf(element);
  let [lines, at] = ["", 0];
  for (const part of textBlocksOf(element)) {
    const words = textOf(part);
    const start = words ? whole.indexOf(words, at) : -1;
    if (start < 0) continue;
    if (start > length || endsAt(part)) return (lines + whole.slice(at, start)).trimEnd().slice(0, length);
    lines += whole.slice(at, start).replace(/ $/, "\n") + words;
    at = start + words.length;
  }
  return (lines + whole.slice(at)).slice(0, length);
}

export function* textBlocksOf(element: Element): Generator<Element> {
  const nodes = drawnChildren(element);
  if (nodes.some((node) => node instanceof Text && node.data.trim())) yield element;
  else for (const node of nodes) if (node instanceof Element && isReadable(node)) yield* textBlocksOf(node);
}

/** Return a label's text without the commands in it, such as “Reset” after it, or those after a record's link. */
function labelText(label: Element, field: Element): string {
  const [whole, last] = [
    readUnlessMasked(label).trim(),
    [...label.children].findLast((each) => each !== field),
  ];
  const [first, other] = label.querySelectorAll("a[href]");
  const record = first && other && isToggle(field) ? readChild(first).trim() : "";
  if (record && whole.startsWith(record)) return record;
  const command = last?.matches("a, button") && !isToggle(field) ? readChild(last).trim() : "";
  return (command && whole.endsWith(command) && whole.slice(0, -command.length).trim()) || whole;
}

/** Return a label's words up to its first break, after which come remarks such as “Optional”. */
export function leadingText(label: Element): string {
  if (isMasked(label)) return "";
  let text = "";
  for (const node of drawnChildren(label)) {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element)) continue;
    if (text.trim() && (!isInline(node) || node.matches("small, a"))) break;
    text += readChild(node);
  }
  return cleanText(text).replace(/[:：*\s]+$/, "");
}

const readUnlessMasked = (element: Element): string => (isMasked(element) ? MASK : readText(element));

/** Return an element's first line of text, which names a card or a column better than all of it. */
function firstLine(element: Element): string {
  const nodes = drawnChildren(element);
  const isOneLine =
    nodes.every((node) => !(node instanceof Element) || isInline(node)) ||
    nodes.some((node) => node instanceof Text && node.data.trim());
  if (isOneLine) return readText(element).trim();
  for (const node of nodes) {
    const isOwnLine =
      node instanceof Element &&
      node.childElementCount > 0 &&
      !node.ariaLabel &&
      isReadable(node) &&
      !matchesMaskSelector(node);
    const words = isOwnLine ? firstLine(node) : node instanceof Element && readChild(node).trim();
    if (words) return words;
  }
  return "";
}

export function cleanText(text: string, length = NAME_CHARS): string {
  return text && mask(text.replace(/\s+/g, " ").trim()).slice(0, length);
}

function ariaName(element: Element): string {
  const ids = element.getAttribute("aria-labelledby");
  const root = element.getRootNode() as Document | ShadowRoot;
  const parts = ids?.split(/\s+/).map((id) => {
    const part = root.getElementById(id);
    if (!part || FIELDS.has(part.localName) || isEditor(part)) return "";
    if (isMasked(part)) return MASK;
    // A field's title often includes its help text, which is no part of its name.
    const title = part.querySelector(":scope > label") ?? part;
    return part.getAttribute("aria-label") || (title.checkVisibility() ? readText(title) : title.textContent);
  });
  return parts?.join(" ").trim() || element.getAttribute("aria-label")?.trim() || "";
}

function inputButtonLabel(input: HTMLInputElement): string {
  if (input.type === "submit") return input.value || "Submit";
  if (input.type === "reset") return input.value || "Reset";
  return input.type === "button" ? input.value : "";
}

function readText(element: Element): string {
  let text = "";
  for (const node of drawnChildren(element)) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element) text += readChild(node);
    if (text.length > READ_CHARS) break;
  }
  return text;
}

function readChild(part: Element): string {
  if (part.localName === "title") return ` ${part.textContent} `;
  if (!isReadable(part)) return "";
  if (matchesMaskSelector(part)) return ` ${MASK} `;
  const given = part.getAttribute("aria-label") || part.getAttribute("alt");
  if (!given && isBadge(part)) return ` (${part.textContent.trim()})`;
  return given || !isInline(part) ? ` ${given || readText(part)} ` : readText(part);
}

/** Whether it is a count that is drawn after a menu item's label. */
function isBadge(part: Element): boolean {
  if (!part.previousSibling || !/^\s*\d{1,3}\+?\s*$/.test(part.textContent) || !part.closest(MENUS))
    return false;
  return getComputedStyle(part).backgroundColor !== "rgba(0, 0, 0, 0)";
}

function isReadable(part: Element): boolean {
  const tag = part.localName;
  return (
    !(FIELDS.has(tag) || isEditor(part) || hiddenFieldFor.has(part) || part.ariaHidden === "true") &&
    isRendered(part, tag)
  );
}
