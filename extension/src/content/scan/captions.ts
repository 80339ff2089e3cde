/** Finds the words by which a person knows a field, where its accessible name is missing or says something else. */
import { isHiddenAway } from "./boxes";
import { labelsOf } from "./labels";
import { leadingText, textOf } from "./names";
import { isRendered, selfAndAncestors } from "./tree";

const MAX_LEVELS = 3;
const MAX_WRAPPERS = 5;
const LABEL = "label, [class$=-label], [class*='-label '], [class$=__label]";
const FIELDS = "input, select, textarea";
const CAPTION_CHARS = 40;
const CONTROLS = "input:not([type=hidden]), select, textarea, button, a[href], [role=button]";
const ITEM = "li, article, [role=listitem]";

/**
 * Return the label that is drawn for a field or for its group, if that is not its name.
 *
 * One of several fields under one label gets both: “Valid until (Time)”.
 */
export function shownLabelOf(field: Element, name: string): string {
  const drawn = labelsOf(field).filter((each) => !isHiddenAway(each));
  const label =
    drawn.findLast((each) => each.parentElement?.contains(field)) ?? drawn[0] ?? groupLabelOf(field);
  const words = label ? leadingText(label) : "";
  if (words.length > CAPTION_CHARS || !/\p{L}{2}/u.test(words) || name.replace(/[:：*\s]+$/, "") === words)
    return "";
  const group = name && !name.includes(words) ? label?.nextElementSibling : undefined;
  const fields = [...(group?.querySelectorAll(FIELDS) ?? [])].filter((each) => !isHiddenAway(each));
  return fields.length > 1 ? `${words} (${name})` : words;
}

/** Return the label that stands before the field's wrapper, and is for nothing outside it. */
function groupLabelOf(field: Element): Element | undefined {
  for (const wrapper of [...selfAndAncestors(field)].slice(1, 1 + MAX_WRAPPERS)) {
    const before = wrapper.previousElementSibling;
    const inner = before?.matches(LABEL) ? null : before?.querySelector(LABEL);
    const isAlone =
      inner?.textContent.trim() === before?.textContent.trim() && !before?.querySelector(FIELDS);
    const label = inner && isAlone ? inner : before;
    if (label?.matches(LABEL) && !label.querySelector(FIELDS)) {
      const control = label instanceof HTMLLabelElement ? label.control : null;
      return !isHiddenAway(label) && wrapper.contains(control ?? field) ? label : undefined;
    }
    // Beyond another field, a label is that one's or a whole section's.
    if (inner) break;
  }
  return undefined;
}

/** Return the text beside a field that has no label. */
export function captionOf(field: Element): string {
  // A list has such a field for each record, and the words beside it are the record's.
  if (/\d|\[\]/.test(field.getAttribute("name") ?? "")) return "";
  let own: Element = field;
  for (let level = 0; level < MAX_LEVELS && own.parentElement; level++) {
    const [parent, before] = [own.parentElement, own.previousElementSibling];
    const isAlone = parent.childElementCount <= 2 && parent.querySelectorAll(CONTROLS).length <= 1;
    const beside = before ?? (isAlone ? own.nextElementSibling : null);
    if (beside) {
      const words = isPlainText(beside) ? textOf(beside) : "";
      const isMarked = beside === before && (beside.localName === "label" || /[:：]$/.test(words));
      const isCaption = isMarked || (isAlone && !belongsToRecord(parent, beside));
      return isCaption && words.length <= CAPTION_CHARS && /\p{L}{2}/u.test(words) ? words : "";
    }
    if (!isAlone) break;
    own = parent;
  }
  return "";
}

/** Return the heading of the table's column that a field is in, if the field has its cell to itself. */
export function columnOf(field: Element): string {
  const cell = field.closest("td");
  const [row, headings] = [cell?.parentElement, cell?.closest("table")?.tHead?.rows[0]?.cells];
  if (!(cell && headings?.length === row?.childElementCount) || cell.querySelectorAll(CONTROLS).length > 1)
    return "";
  const heading = headings?.[cell.cellIndex];
  const words = heading ? textOf(heading) : "";
  return words.length <= CAPTION_CHARS && /\p{L}{2}/u.test(words) ? words : "";
}

/** Return the words on a menu that holds its own items, unless they are just the item that is chosen. */
export function menuTitleOf(menu: Element): string {
  const items = menu.matches("select") ? [] : [...menu.querySelectorAll("a, li, [role=option]")];
  const title = items.length > 1 && menu.firstElementChild ? textOf(menu.firstElementChild) : "";
  const isAnItem = items.some((each) => title.includes(each.textContent.trim()));
  return title.length <= CAPTION_CHARS && !isAnItem ? title : "";
}

function isPlainText(element: Element): boolean {
  const isTaken = element instanceof HTMLLabelElement && element.control !== null;
  return !(isTaken || element.matches(CONTROLS) || element.querySelector(CONTROLS)) && isRendered(element);
}

/** Whether the text is a record's data. A form laid out as a table has a row heading and no column headings. */
function belongsToRecord(parent: Element, beside: Element): boolean {
  if (parent.localName !== "tr") return parent.closest(`${ITEM}, tr`) !== null;
  return beside.localName !== "th" || Boolean(parent.closest("table")?.tHead);
}
