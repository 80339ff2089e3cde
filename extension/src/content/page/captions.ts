/** What a field is called where the page ties no label to it: the words that stand beside it. */
import { textOf } from "./names";
import { isRendered } from "./tree";

const MOST_LEVELS = 3;
const CAPTION_CHARS = 40;
const CONTROLS = "input:not([type=hidden]), select, textarea, button, a[href], [role=button]";
const ITEM = "li, article, [role=listitem]";

export function captionOf(field: Element): string {
  // A list has such a field for each record, and the words beside it are the record's.
  if (/\d|\[\]/.test(field.getAttribute("name") ?? "")) return "";
  let own: Element = field;
  for (let level = 0; level < MOST_LEVELS && own.parentElement; level++) {
    const [holder, before] = [own.parentElement, own.previousElementSibling];
    const isAlone = holder.childElementCount <= 2 && holder.querySelectorAll(CONTROLS).length <= 1;
    const beside = before ?? (isAlone ? own.nextElementSibling : null);
    if (beside) {
      const words = isWords(beside) ? textOf(beside) : "";
      const isMarked = beside === before && (beside.localName === "label" || /[:：]$/.test(words));
      const isCaption = isMarked || (isAlone && !isOfARecord(holder, beside));
      return isCaption && words.length <= CAPTION_CHARS && /\p{L}{2}/u.test(words) ? words : "";
    }
    if (!isAlone) break;
    own = holder;
  }
  return "";
}

function isWords(element: Element): boolean {
  const isTaken = element instanceof HTMLLabelElement && element.control !== null;
  return !(isTaken || element.matches(CONTROLS) || element.querySelector(CONTROLS)) && isRendered(element);
}

/** A form may be laid out as a table, but then its columns have no headings. */
function isOfARecord(holder: Element, beside: Element): boolean {
  if (holder.localName !== "tr") return holder.closest(`${ITEM}, tr`) !== null;
  return beside.localName !== "th" || Boolean(holder.closest("table")?.tHead);
}
