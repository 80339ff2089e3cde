/** Works out an element's role, and whether it is a control. */
import { getRole } from "dom-accessibility-api";
import { parentOf, selfAndAncestors } from "./tree";
import { fieldSteppedBy, isButtonStrip, isInActionBar, isInButtonStrip } from "./widgets";

const setOf = (list: string) => new Set(list.split(" "));

const CONTROLS = setOf(
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem",
);
const LANDMARKS = setOf("banner complementary contentinfo main navigation search");
const MAY_HAVE_ROLE = setOf(
  "a area aside button dialog footer h1 h2 h3 h4 h5 h6 header input main nav option output search select summary textarea tr",
);
const UNTYPED_INPUTS = setOf("button checkbox color file hidden image radio range reset submit");
// These are controls of their own even where they only inherit the pointer cursor from their list or table.
const ITEMS = setOf("li td tr");

/** Maps what is drawn in place of a hidden field to that field. */
export const hiddenFieldFor = new WeakMap<Element, Element>();

export const isControlRole = (role: string | undefined): boolean => CONTROLS.has(role ?? "");
export const isLandmarkRole = (role: string | undefined): boolean => LANDMARKS.has(role ?? "");
export const isDialogRole = (role: string | undefined): boolean =>
  role === "dialog" || role === "alertdialog";

export function roleOf(element: Element, tag = element.localName): string | undefined {
  const given = element.getAttribute("role")?.trim().split(/\s+/)[0]?.toLowerCase();
  if (given && given !== "none" && given !== "presentation") return given;
  if (isEditor(element)) return "textbox";
  if (!MAY_HAVE_ROLE.has(tag)) return undefined;
  if (tag === "search") return "search";
  if (
    (tag === "header" || tag === "footer") &&
    element.parentElement?.closest("article, main, section, dialog")
  ) {
    return undefined;
  }
  // ARIA gives no role to password, date, file and colour inputs.
  return getRole(element) ?? (tag === "input" ? (isTextField(element) ? "textbox" : "button") : undefined);
}

export function isEditor(element: Element): boolean {
  return (
    element.hasAttribute("contenteditable") && element instanceof HTMLElement && element.isContentEditable
  );
}

export function isTextField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !UNTYPED_INPUTS.has(element.type);
  return element instanceof HTMLTextAreaElement || isEditor(element);
}

export function isToggle(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

/** The interaction that an element's CSS cursor suggests. */
export type CursorKind = "click" | "drag" | undefined;

export function cursorKindOf(element: Element): CursorKind {
  const { cursor } = getComputedStyle(element);
  return cursor.includes("pointer") ? "click" : /grab|move/.test(cursor) ? "drag" : undefined;
}

/** Whether an element with no role looks clickable or draggable. A draggable one may have a button on it. */
export function looksInteractive(element: Element, cursorKind: CursorKind, outer: CursorKind): boolean {
  if (element instanceof HTMLLabelElement && element.control) return false;
  if (cursorKind && (!outer || (cursorKind === "click" && outer === "drag") || ITEMS.has(element.localName)))
    return cursorKind === "drag" || !isButtonStrip(element);
  if (isInActionBar(element) || (cursorKind === "click" && isInButtonStrip(element))) return true;
  return element.hasAttribute("onclick") || element.getAttribute("draggable") === "true";
}

/** Return the control that pointing at an element means: the button around an icon, or a label's field. */
export function controlFor(source: Element): Element | undefined {
  const stepped = fieldSteppedBy(source);
  if (stepped) return stepped;
  const ancestors = [...selfAndAncestors(source)].filter((each) => each !== document.body || isEditor(each));
  let plain: Element | undefined;
  for (const each of ancestors) {
    if (isControlRole(roleOf(each))) return each;
    if (each instanceof HTMLLabelElement && each.control) return each.control;
    if (hiddenFieldFor.has(each)) return hiddenFieldFor.get(each);
    const parent = parentOf(each);
    if (!plain && parent && looksInteractive(each, cursorKindOf(each), cursorKindOf(parent))) plain = each;
  }
  return plain;
}
