/** Recognises a date picker's calendar by its run of day numbers, in any library and language. */
import { boundingRect, centre, distance, rectOf } from "../../shared/geometry";
import { isTextField } from "./roles";
import { containsDeep, selfAndAncestors } from "./tree";

const SHORTEST_MONTH = 28;
// No picker is larger, and none opens further from its field.
const MAX_SIDE_PX = 900;
// A week's number may stand between two of its days.
const MAX_INTERRUPTIONS = 2;
const BUTTON_LEVELS = 3;

export interface Calendar {
  /** The whole picker, with its heading and its buttons. */
  popup: Element;
  /** The days of its first month, from the 1st. */
  days: Element[];
}

/** Return the open calendar that is nearest to a field. */
export function calendarNear(field: Element): Calendar | undefined {
  const gap = (days: Element[]) => distance(centre(boxAround(days)), centre(boxAround([field])));
  const roots = new Set([field.getRootNode(), document]);
  const [days] = [...roots]
    .flatMap((root) => [...monthsIn(root)])
    .filter((each) => gap(each) < MAX_SIDE_PX && isCompact(each))
    .sort((a, b) => gap(a) - gap(b));
  const popup = days && popupAround(days, field);
  if (!popup) return undefined;
  const [first] = monthsIn(popup);
  return { popup, days: first ?? days };
}

/** Return the one text field in a button's small container, as a picker's icon stands beside its field. */
export function fieldBeside(button: Element): HTMLInputElement | undefined {
  for (const holder of [...selfAndAncestors(button)].slice(1, BUTTON_LEVELS + 2)) {
    const [field, other] = [...holder.querySelectorAll("input")].filter(
      (each) => isTextField(each) && each.checkVisibility(),
    );
    if (field) return other || holder.matches("form, body") ? undefined : field;
  }
  return undefined;
}

/** Yield each run of visible numbers that counts from 1 through a whole month. */
function* monthsIn(root: Node): Generator<Element[]> {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let [days, interruptions]: [Element[], number] = [[], 0];
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const [number, cell] = [text.textContent?.match(/^\s*(\d\d?)\s*$/)?.[1], text.parentElement];
    if (!(number && cell?.checkVisibility({ visibilityProperty: true }))) continue;
    if (Number(number) === days.length + 1) [days, interruptions] = [[...days, cell], 0];
    else if (days.length >= SHORTEST_MONTH || Number(number) === 1 || ++interruptions > MAX_INTERRUPTIONS) {
      if (days.length >= SHORTEST_MONTH) yield days;
      [days, interruptions] = [Number(number) === 1 ? [cell] : [], 0];
    }
  }
  if (days.length >= SHORTEST_MONTH) yield days;
}

/** Whether the days stand in rows, unlike a table's running numbers. */
function isCompact(days: Element[]): boolean {
  const lines = new Set(days.map((each) => Math.round(each.getBoundingClientRect().top)));
  return lines.size <= days.length / 3;
}

function popupAround(days: Element[], field: Element): Element | undefined {
  const [first, last] = [days[0], days.at(-1)];
  if (!(first && last)) return undefined;
  const isPicker = (each: Element) =>
    each !== document.body && !containsDeep(each, field) && each.getBoundingClientRect().height < MAX_SIDE_PX;
  const holders = [...selfAndAncestors(first)].filter((each) => each.contains(last));
  const end = holders.findIndex((each) => !isPicker(each));
  return holders[end - 1];
}

const boxAround = (elements: Element[]) =>
  elements.map((each) => rectOf(each.getBoundingClientRect())).reduce(boundingRect);
