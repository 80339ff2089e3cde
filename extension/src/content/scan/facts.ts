/** Builds the facts that are reported of one element, with everything private masked. */
import { intersection, isEmpty, type Rect } from "../../shared/geometry";
import { MASK } from "../../shared/private-text";
import type { Element as Facts } from "../../shared/protocol";
import { hasOwnLabel, isMasked, rules } from "../privacy/rules";
import { maskUrl } from "../privacy/secrets";
import { boxOf, isHiddenAway, isOccluded, viewportRect } from "./boxes";
import { captionOf, columnOf, menuTitleOf, shownLabelOf } from "./captions";
import { formAttributesOf } from "./forms";
import { labelsOf } from "./labels";
import { iconIn, markupOf } from "./markup";
import { cleanText, dialogName, nameOf, textBeforeActions, textOf } from "./names";
import { refOf } from "./refs";
import { isRelativeTime } from "./relative-times";
import { isControlRole, isDialogRole, isLandmarkRole } from "./roles";
import { stateOf } from "./states";
import { drawnChildren, parentOf } from "./tree";
import { isInActionBar } from "./widgets";

export const NEARBY_CHARS = 80;
const FIELD = /^(combobox|listbox|searchbox|spinbutton|textbox)$/;
const STRUCTURAL_ATTRIBUTES = /^(name|class|type|target)$/;
const CONTENT_ATTRIBUTES = /^(id|href|alt|placeholder|title|data-(testid|test|test-id|cy|qa))$/;

/** What an element inherits from its ancestors. */
export interface AncestorContext {
  landmark?: string;
  dialog?: string;
  row?: () => string;
  shadowPath?: string[];
  inControl?: boolean;
}

export interface ScannedElement {
  element: Element;
  /** The element that is drawn for it: itself, or the stand-in for a hidden field. */
  rendered: Element;
  facts: Facts & { ref: string; rect_px: Rect };
  isControl: boolean;
}

interface RowName {
  cell: Element;
  text: string;
}

interface WalkInfo {
  role: string | undefined;
  xpath: string;
  context: AncestorContext;
  isControl: boolean;
  rendered?: Element;
  box?: Rect;
  /** The last heading before the element. */
  section?: string;
}

export function contextWithin(
  element: Element,
  role: string | undefined,
  outer: AncestorContext,
): AncestorContext {
  const heading = outer.row && pairedHeadingOf(element);
  if (heading) return { ...outer, row: () => textOf(heading).slice(0, NEARBY_CHARS) };
  if (!role) return outer;
  if (isControlRole(role)) return outer.inControl ? outer : { ...outer, inControl: true };
  if (isLandmarkRole(role)) return { ...outer, landmark: role };
  if (isDialogRole(role)) return { ...outer, dialog: dialogName(element) };
  return role === "row" ? { ...outer, row: lazyRowText(element) } : outer;
}

export function factsOf(element: Element, info: WalkInfo): ScannedElement {
  const { role, xpath, context, isControl, rendered = element, box = boxOf(rendered), section } = info;
  const isHidden = isMasked(element) || (rules.labelsOnly && !hasOwnLabel(element, role));
  const name = isDialogRole(role) ? context.dialog : isHidden ? MASK : nameOf(element, role);
  const inView = isControl ? intersection(box, viewportRect()) : undefined;
  const attributes = element.getAttributeNames();
  const [own, ofForm] = [attributesOf(element, attributes, isHidden), formAttributesOf(element)];
  const wrapsAField = isControl && !(role || name) && element.querySelector("input[readonly]");
  const takesAValue = FIELD.test(role ?? "") || own?.type === "file" || wrapsAField;
  const caption = takesAValue && !isHidden && shownLabelOf(element, name ?? "");
  const attrs = ofForm || caption ? { ...own, ...ofForm, ...(caption && { caption }) } : own;
  const icon = isControl && !/[\p{L}\p{N}•]/u.test(name ?? "") && iconName(rendered);
  const facts = {
    ref: refOf(element),
    tag: element.localName,
    role,
    name: name || undefined,
    text:
      (!name &&
        FIELD.test(role ?? "") &&
        (captionOf(rendered) || columnOf(rendered) || (!isHidden && menuTitleOf(element)))) ||
      (!name && caption) ||
      (!isHidden && buttonText(element, role)) ||
      undefined,
    attrs: icon ? { ...attrs, icon } : attrs,
    nearby: (isControl && ((!name && nearbyText(rendered)) || section)) || undefined,
    markup: isControl ? markupOf(element, attributes) : undefined,
    xpath: xpath.slice(-1000),
    shadow_path: context.shadowPath,
    landmark: context.landmark,
    dialog: context.dialog,
    // A calendar's day gets no row, since its week says nothing about it.
    row: (context.row && !/^\d\d?$/.test(name ?? "") && context.row()) || undefined,
    state: isControl ? stateOf(element, attributes) : undefined,
    occluded: (inView && !isEmpty(inView) && isOccluded(rendered, inView)) || undefined,
    rect_px: box,
  };
  return { element, rendered, facts, isControl };
}

function attributesOf(element: Element, names: string[], isHidden: boolean): Facts["attrs"] {
  let kept: Facts["attrs"];
  for (const name of names) {
    const isKept = STRUCTURAL_ATTRIBUTES.test(name) || (!isHidden && CONTENT_ATTRIBUTES.test(name));
    const value = isKept && element.getAttribute(name);
    if (!value) continue;
    kept ??= {};
    kept[name] = name === "href" ? maskUrl(value) : cleanText(value);
  }
  return kept;
}

/** Return a button's visible text if its name comes from `aria-label`. Either may change while the other stays. */
function buttonText(element: Element, role: string | undefined): string {
  const words = role === "button" && element.hasAttribute("aria-label") ? textOf(element) : "";
  return /\p{L}/u.test(words) ? words : "";
}

/** Return the page's name for the icon on a control that has no text. */
function iconName(rendered: Element): string {
  const inner = rendered.firstElementChild && iconIn(rendered);
  const picture = isInActionBar(rendered) ? rendered : inner;
  if (!picture) return "";
  const symbol = picture.querySelector("use")?.href.baseVal.split("#")[1];
  return cleanText(
    picture.getAttribute("data-icon") || symbol || picture.getAttribute("class") || "",
    NEARBY_CHARS,
  );
}

/** Return a function for the text that identifies a table's row. It is computed once, and only if needed. */
function lazyRowText(row: Element): () => string {
  let subject: string | undefined;
  return () => (subject ??= nameOfRow(row)?.text ?? "");
}

/** Return the cell that names the row which a control is in. */
export function nameCellOf(control: Element): Element | undefined {
  const row = control.closest("tr, [role=row]");
  const cell = control.closest("td");
  return (cell && pairedHeadingOf(cell)) || (row ? nameOfRow(row)?.cell : undefined);
}

/** Return a cell's own heading, in a form's row that has several pairs of a heading and a value. */
function pairedHeadingOf(cell: Element): Element | undefined {
  const heading = cell.localName === "td" ? cell.previousElementSibling : null;
  if (!(heading?.localName === "th" && heading.previousElementSibling)) return undefined;
  const cells = [...(cell.parentElement?.children ?? [])];
  const isPaired = cells.every((each, at) => each.localName === (at % 2 ? "td" : "th"));
  return isPaired && !cell.closest("table")?.tHead && textOf(heading) ? heading : undefined;
}

function nameOfRow(row: Element): RowName | undefined {
  if (row.parentElement?.localName === "thead" || row.firstElementChild?.role === "columnheader")
    return undefined;
  const cells = drawnChildren(row).filter((node) => node instanceof Element);
  // A cell across the whole table holds a form or details, and is no record.
  if (cells.length === 1 && Number(cells[0]?.getAttribute("colspan")) > 1) return undefined;
  const header = cells.find((cell) => cell.localName === "th" || cell.role === "rowheader");
  const names = namesIn(header ? [header, ...cells] : cells);
  const first = names.next().value;
  if (!(first && first.cell !== header && isAnAge(first))) return first;
  // An age changes by itself, and many rows share it.
  const others = [...names].filter((each) => !isAnAge(each));
  return others.find(({ cell }) => holdsATitle(cell)) ?? others[0] ?? first;
}

function* namesIn(cells: Element[]): Generator<RowName, undefined> {
  for (const cell of cells) {
    const text =
      holdsOnlyACheckbox(cell) || holdsACommand(cell) ? "" : asShown(textBeforeActions(cell), cell);
    // A dash stands for an empty cell.
    if (/[^\s\p{Pd}]/u.test(text)) yield { cell, text: text.slice(0, NEARBY_CHARS) };
  }
}

const isAnAge = ({ cell, text }: RowName): boolean => isRelativeTime(text) && !cell.querySelector("a[href]");

/** Whether a cell has a link with words of its own. A row's last cell is more likely to have a command. */
function holdsATitle(cell: Element): boolean {
  if (!(cell.nextElementSibling && cell.querySelector("a[href]"))) return false;
  const twin = twinOf(cell);
  return !twin || textOf(twin) !== textOf(cell);
}

/** Return the cell in the same place in a neighbouring row. */
function twinOf(cell: Element): Element | undefined {
  const row = cell.parentElement;
  const neighbour = row?.nextElementSibling ?? row?.previousElementSibling;
  return neighbour?.children[[...(row?.children ?? [])].indexOf(cell)];
}

/** Replace a link's label for screen readers, such as “Edit Ann”, by the part of it that the cell shows. */
function asShown(text: string, cell: Element): string {
  const link = text ? cell.querySelector("a[aria-label]") : null;
  const [spoken, shown] = [cleanText(link?.ariaLabel ?? ""), link ? textOf(link) : ""];
  return shown && spoken.includes(shown) ? text.replace(spoken, () => shown) : text;
}

/** Whether a cell has a command such as “Edit”: a button or a link with an icon, which the next row has too. */
function holdsACommand(cell: Element): boolean {
  const picture = cell.querySelector("button, a :is(img, svg, i)");
  const words = picture && textOf(cell);
  if (!(picture && words && cell.nextElementSibling)) return false;
  const twin = twinOf(cell);
  return twin ? textOf(twin) === words : words.split(" ").includes(picture.getAttribute("alt") ?? "");
}

/** Whether a cell has only the box that selects its row, with a label for screen readers such as “Select Ann”. */
function holdsOnlyACheckbox(cell: Element): boolean {
  const box = cell.querySelector("[type=checkbox]");
  if (!(box && cell.nextElementSibling)) return false;
  return !cell.textContent.trim() || labelsOf(box).some(isHiddenAway);
}

/** Return the nearest text to a control with no name. Text in a field is its value, and is left out. */
function nearbyText(rendered: Element): string {
  let ancestor = parentOf(rendered);
  for (let level = 0; ancestor && level < 3; level++, ancestor = parentOf(ancestor)) {
    const text = textOf(ancestor);
    if (text) return text.slice(0, NEARBY_CHARS);
  }
  return "";
}
