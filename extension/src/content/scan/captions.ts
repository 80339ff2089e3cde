/** Finds a caption for a field with no label, in the text beside it. */
import { textOf } from "./names";
import { isRendered } from "./tree";

const MAX_LEVELS = 3;
const CAPTION_CHARS = 40;
const CONTROLS = "input:not([type=hidden]), select, textarea, button, a[href], [role=button]";
const ITEM = "li, article, [role=listitem]";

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
