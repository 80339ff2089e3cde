/** What an element is to the person looking at it. */
import { getRole } from "dom-accessibility-api";
import { lineageOf, parentOf } from "./tree";
import { fieldSteppedBy, isInActionBar, isPartOfStrip, isStrip } from "./widgets";

const words = (list: string) => new Set(list.split(" "));

const CONTROLS = words(
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem",
);
const LANDMARKS = words("banner complementary contentinfo main navigation search");
const MAY_HAVE_ROLE = words(
  "a area aside button dialog footer h1 h2 h3 h4 h5 h6 header input main nav option output search select summary textarea tr",
);
const UNTYPED_INPUTS = words("button checkbox color file hidden image radio range reset submit");
// These stand for themselves even where they only inherit the pointing hand from their list or table.
const ITEMS = words("li td tr");

/** For what is drawn in the place of a hidden field, that field. */
export const standIns = new WeakMap<Element, Element>();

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

/** What the cursor says can be done there. */
export type Hand = "click" | "drag" | undefined;

export function handOver(element: Element): Hand {
  const { cursor } = getComputedStyle(element);
  return cursor.includes("pointer") ? "click" : /grab|move/.test(cursor) ? "drag" : undefined;
}

/** Whether something with no role still asks to be clicked or dragged. What is dragged may have a button on it. */
export function invitesPointer(element: Element, hand: Hand, outer: Hand): boolean {
  if (element instanceof HTMLLabelElement && element.control) return false;
  if (hand && (!outer || (hand === "click" && outer === "drag") || ITEMS.has(element.localName)))
    return hand === "drag" || !isStrip(element);
  if (isInActionBar(element) || (hand === "click" && isPartOfStrip(element))) return true;
  return element.hasAttribute("onclick") || element.getAttribute("draggable") === "true";
}

/** The control that someone means by pointing at this element: the button around an icon, a label's field. */
export function controlFor(source: Element): Element | undefined {
  const stepped = fieldSteppedBy(source);
  if (stepped) return stepped;
  const lineage = [...lineageOf(source)].filter((each) => each !== document.body || isEditor(each));
  let plain: Element | undefined;
  for (const each of lineage) {
    if (isControlRole(roleOf(each))) return each;
    if (each instanceof HTMLLabelElement && each.control) return each.control;
    if (standIns.has(each)) return standIns.get(each);
    const parent = parentOf(each);
    if (!plain && parent && invitesPointer(each, handOver(each), handOver(parent))) plain = each;
  }
  return plain;
}
