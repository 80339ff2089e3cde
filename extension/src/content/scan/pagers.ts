/** Finds the control that leads to a list's next page. */
import type { ElementScan } from "./element-scan";
import type { ScannedElement } from "./facts";
import { containsDeep, selfAndAncestors } from "./tree";

// How far up from a page's number its pager may be.
const PAGER_LEVELS = 4;
const ARROW = /^[›>→▶▸❯⟩»]$/;

export interface Pager {
  element: Element;
  next?: ScannedElement;
  /** Whether structure shows where it leads. Otherwise only its look or its name does. */
  isCertain: boolean;
}

/** Return the page's pagers, those that are certain first. `isInARow` says which elements are records' own. */
export function findPagers(scan: ElementScan, isInARow: (element: Element) => boolean): Pager[] {
  const controls = [...scan.elements.values()].filter(
    ({ isControl, element, facts }) =>
      isControl &&
      /^(link|button|)$/.test(facts.role ?? "") &&
      !element.closest("thead, [role=grid] [role=gridcell]") &&
      !isInARow(element),
  );
  const enabled = controls.filter(({ element }) => !isDisabled(element));
  const marked = enabled.filter(({ element }) => element.matches("[rel~=next]"));
  const alike = enabled.filter(looksLikeNext).toSorted((a, b) => Number(isLast(a)) - Number(isLast(b)));
  const as = (isCertain: boolean) => (next: ScannedElement) => ({ element: next.element, next, isCertain });
  return [
    ...marked.map(as(true)),
    ...numberedPagers(controls),
    ...alike.filter(({ element }) => countsOn(element)).map(as(true)),
    ...alike.map(as(false)),
  ];
}

/** Return the pager that is nearest to the list in the markup, and no nearer to another. It shows `size` rows. */
export function pagerOf(list: Element, size: number, pagers: Pager[], others: Element[]): Pager | undefined {
  const distance = (from: Element, to: Element) =>
    [...selfAndAncestors(from)].findIndex((each) => containsDeep(each, to));
  const own = pagers.filter(({ element }) =>
    others.every((other) => distance(element, other) >= distance(element, list)),
  );
  const nearest = Math.min(...own.map(({ element }) => distance(list, element)));
  const near = own.filter(({ element }) => distance(list, element) === nearest);
  const byOffset = near[0]?.isCertain ? undefined : near.find(({ element }) => skipsRows(element, size));
  return byOffset ? { ...byOffset, isCertain: true } : near[0];
}

const isDisabled = (element: Element): boolean =>
  Boolean(element.closest(":disabled, [aria-disabled=true], .disabled, [class*=-disabled]"));

const isLast = ({ element }: ScannedElement): boolean => element.textContent.trim() === "»";

function looksLikeNext({ element, facts }: ScannedElement): boolean {
  const code = [element, element.parentElement].map((each) => each?.getAttribute("class")).join(" ");
  const words = `${code} ${facts.attrs?.icon ?? ""} ${facts.name ?? ""}`.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  return ARROW.test(element.textContent.trim()) || /(?<![a-z])(next|more)(?![a-z])/i.test(words);
}

/** Whether a link is to this page's address, with one number in it counted on by one. */
function countsOn(element: Element): boolean {
  if (!(element instanceof HTMLAnchorElement && element.pathname === location.pathname)) return false;
  const [there, here] = [new URLSearchParams(element.search), new URLSearchParams(location.search)];
  const changed = [...there].filter(([name, value]) => /^\d+$/.test(value) && here.get(name) !== value);
  const [name = "", value] = changed[0] ?? [];
  return changed.length === 1 && Number(value) === Number(here.get(name) ?? 1) + 1;
}

/** Whether a link has an offset that rises by the rows shown. A first page may have none, and another path. */
function skipsRows(element: Element, size: number): boolean {
  if (!(element instanceof HTMLAnchorElement && element.origin === location.origin && size > 1)) return false;
  const [there, here] = [new URLSearchParams(element.search), new URLSearchParams(location.search)];
  const changed = [...there].filter(([name, value]) => /^\d+$/.test(value) && here.get(name) !== value);
  const rises = ([name, value]: [string, string]) => Number(value) === Number(here.get(name) ?? 0) + size;
  // The link may spell out numbers that this address leaves to their defaults, such as the size of a page.
  const shared = changed.filter(([name]) => here.has(name));
  return shared.length < 2 && (shared[0] ? shared : changed).some(rises);
}

/** Find the rows of page numbers. The present one is no control, or is marked, or alone has another class. */
function numberedPagers(controls: ScannedElement[]): Pager[] {
  const numbered = new Map(
    controls.filter(({ element }) => numberOf(element)).map((each) => [each.element, each]),
  );
  const groups = new Set([...numbered.keys()].flatMap((each) => groupAround(each) ?? []));
  return [...groups].flatMap((group) => {
    const numbers = numbersIn(group);
    const controlOf = (each: Element) => [...numbered.values()].find(({ element }) => element.contains(each));
    const present = presentOf(numbers, (each) => !controlOf(each) || isDisabled(each));
    const values = numbers.map(numberOf);
    const at = present ? numberOf(present) : 0;
    const isInOrder = values.every((value, index) => value > (values[index - 1] ?? 0));
    if (!(at && isInOrder && (values.includes(at + 1) || (at === values.at(-1) && values.includes(at - 1)))))
      return [];
    const following = numbers[values.indexOf(at + 1)];
    return [{ element: group, next: following && controlOf(following), isCertain: true }];
  });
}

function presentOf(numbers: Element[], isNoControl: (each: Element) => boolean): Element | undefined {
  const look = (each: Element) => [each, each.parentElement].map((one) => one?.classList.length ?? 0);
  const weight = (each: Element) => look(each).reduce((sum, count) => sum + count);
  const heaviest = Math.max(...numbers.map(weight));
  const tests = [
    (each: Element) => Boolean(each.closest("[aria-current]:not([aria-current=false])")),
    isNoControl,
    (each: Element) => weight(each) === heaviest,
  ];
  return tests.map((test) => numbers.filter(test)).find((found) => found.length === 1)?.[0];
}

function groupAround(control: Element): Element | undefined {
  const group = [...selfAndAncestors(control)].slice(1, 1 + PAGER_LEVELS).find((each) => numbersIn(each)[1]);
  // A calendar has consecutive numbers too.
  return group?.matches("tr, tbody, table, [role=row]") || (group && numbersIn(group).length > 27)
    ? undefined
    : group;
}

const numbersIn = (group: Element): Element[] =>
  group.textContent.length > 2000
    ? []
    : [...group.querySelectorAll(":not(option)")].filter(
        (each) => numberOf(each) && ![...each.children].some(numberOf) && each.checkVisibility(),
      );

const numberOf = (element: Element): number =>
  /^\s*\d{1,5}\s*$/.test(element.textContent) ? Number(element.textContent) : 0;
