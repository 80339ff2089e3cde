/** Finds a page's lists, for a run that reads them or repeats for their rows. */
import type { ListedRow, ListTarget, PageList, PageQuery } from "../../shared/protocol";
import { rules } from "../privacy/rules";
import { maskUrl } from "../privacy/secrets";
import { type CellReader, cellsOf, cellText, comparingWith, type Grid, readItems, readTable } from "./cells";
import type { ElementScan } from "./element-scan";
import { textOf } from "./names";
import { findPagers, pagerOf } from "./pagers";
import { isRendered, nthOfType, selfAndAncestors } from "./tree";

const MAX_LISTS = 50;
const MAX_ROWS = 10_001;
const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const ITEM = "li, article, [role=listitem], [role=article], [role=option]";
// How far up from a control its card may be.
const CARD_LEVELS = 8;

export interface FoundList {
  element: Element;
  rows: Element[];
  /** The rows that name a table's columns. */
  headings?: Element[];
}

/** Return the page's tables of records, and the lists of cards that the query leads to. */
export function findLists(
  scan: ElementScan,
  { rows, control }: Pick<PageQuery, "rows" | "control">,
): FoundList[] {
  const roots = [document, ...scan.shadowRoots];
  const all = (selector: string) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const tables = all(TABLE).flatMap((each) => asTable(each) ?? []);
  const shape = withoutPositions(control?.xpath);
  const isAlike = ({ role, name, xpath }: NonNullable<typeof control>) =>
    role === control?.role && (withoutPositions(xpath) === shape || (name && name === control?.name));
  const controls = control ? [...scan.elements.values()].filter(({ facts }) => isAlike(facts)) : [];
  const items = [
    ...(rows && CSS.supports(`selector(${rows})`) ? all(rows) : []),
    ...controls.flatMap(({ element }) => (rowIn(tables, element) ? [] : (cardAround(element) ?? []))),
  ].filter((each) => each.checkVisibility() && !each.matches("tr, [role=row]"));
  const byParent = Map.groupBy(new Set(items), (each) => each.parentElement);
  const cards = [...byParent].flatMap(([element, own]) => (element ? [{ element, rows: own }] : []));
  return [...tables, ...cards].slice(0, MAX_LISTS);
}

export function describeLists(lists: FoundList[], scan: ElementScan, sought?: string): PageList[] {
  const refs = new Map(lists.flatMap(({ rows }) => rows.map((row): [Element, string[]] => [row, []])));
  for (const { rendered, facts } of scan.elements.values())
    for (const each of selfAndAncestors(rendered)) refs.get(each)?.push(facts.ref);
  const pagers = findPagers(scan, (element) => [...selfAndAncestors(element)].some((each) => refs.has(each)));
  return lists.map((list) => {
    const others = lists
      .filter((each) => each !== list && each.rows.length > 0)
      .map(({ element }) => element);
    const [grid, pager, scroller] = [
      gridOf(list, sought ? comparingWith(sought) : cellText),
      pagerOf(list.element, list.rows.length, pagers, others),
      scrollerOf(list),
    ];
    const origin = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
    const rows = list.rows.map(
      (row, at): ListedRow => ({
        cells: grid.cells[at] ?? [],
        refs: refs.get(row),
        url: linkOf(row),
        top: Math.round(row.getBoundingClientRect().top - origin + scroller.scrollTop),
      }),
    );
    return {
      ...outlineOf(list, grid, scan),
      xpath: xpathOf(list.element),
      sought,
      rows: rows.filter(({ cells, refs }) => cells.some(Boolean) || refs?.length),
      next: pager?.next?.facts.ref,
      is_next_certain: pager?.isCertain,
      is_last_page: pager && !pager.next,
      is_scrolled: scroller.scrollTop > 0,
    };
  });
}

/** Describe the list that an editor has pointed into. */
export function listTargetOf(element: Element, scan: ElementScan): ListTarget | undefined {
  const tables = findLists(scan, {});
  const card = cardAround(element);
  const own =
    tables.findLast((each) => each.element.contains(element)) ??
    (card?.parentElement && { element: card.parentElement, rows: siblingsLike(card) });
  if (!own) return undefined;
  const outline = outlineOf(own, gridOf(own, cellText), scan);
  const others = findLists(scan, { rows: outline.selector }).filter((each) => each.element !== own.element);
  const [listed] = describeLists([own, ...others], scan);
  return {
    ...outline,
    others: [...new Set(others.map(selectorOf))],
    column: columnOf(element, own),
    may_have_pages: Boolean(listed?.next && !listed.is_next_certain),
  };
}

/** Return the index of the one column whose text an element is or holds. */
function columnOf(element: Element, list: FoundList): number | undefined {
  const isOwn = (cell: Element) => cell.contains(element) || element.contains(cell);
  const { cells } = gridOf(list, (cell) => cellText(cell) && (isOwn(cell) ? "own" : "other"));
  const columns = new Set(cells.flatMap((row) => row.flatMap((text, at) => (text === "own" ? [at] : []))));
  return columns.size === 1 ? [...columns][0] : undefined;
}

export function scrollerOf({ element, rows }: FoundList): Element {
  const scrolls = (each: Element) =>
    each.scrollHeight > each.clientHeight + 1 &&
    each !== document.body &&
    /auto|scroll/.test(getComputedStyle(each).overflowY);
  const inner = [...selfAndAncestors(rows[0]?.parentElement ?? element)].find(scrolls);
  return inner ?? document.scrollingElement ?? document.documentElement;
}

export const xpathOf = (element: Element): string =>
  [...selfAndAncestors(element)].reduce((path, each) => `/${each.localName}[${nthOfType(each)}]${path}`, "");

/** Return a table's rows of records. One that only lays the page out has tables or a form in its cells. */
function asTable(element: Element): FoundList | undefined {
  if (!element.checkVisibility() || /presentation|none/.test(element.role ?? "")) return undefined;
  const isOwn = (row: Element) => row.parentElement?.closest(TABLE) === element && isRendered(row);
  const all = [...element.querySelectorAll("tr, [role=row]")].filter(
    (row) => isOwn(row) && !row.closest("tfoot"),
  );
  const isHeading = (row: Element) =>
    row.parentElement?.localName === "thead" ||
    (cellsOf(row).every((cell) => cell.matches("th, [role=columnheader]") || !cell.textContent.trim()) &&
      Boolean(row.querySelector("th, [role=columnheader]")));
  const first = all.findIndex((row, at) => !isHeading(row) || headsAGroup(row, all[at - 1]));
  const [headings, rest] = first < 0 ? [all, []] : [all.slice(0, first), all.slice(first)];
  const width = Math.max(0, ...all.slice(0, 100).map((row) => cellsOf(row).length));
  // A row that is one wide cell heads a group, or says that there are no records.
  const rows = rest.filter((row) => cellsOf(row).length >= Math.min(width, 2) && !isHeading(row));
  const isLayout = headings.length === 0 && (rows.length === 0 || element.querySelector(TABLE));
  return isLayout ? undefined : { element, rows: rows.slice(0, MAX_ROWS), headings };
}

/** Whether a row of headings joins the columns of the one above it. A header's lower row divides them. */
function headsAGroup(row: Element, above: Element | undefined): boolean {
  if (!above || row.parentElement?.localName === "thead") return false;
  const cells = cellsOf(row);
  const isWide = (cell: Element) => Number(cell.getAttribute("colspan") ?? cell.ariaColSpan) > 1;
  return cells.length < cellsOf(above).length && (cells.length === 1 || cells.some(isWide));
}

const rowIn = (tables: FoundList[], element: Element): boolean =>
  tables.some((table) => table.element.contains(element));

/** Return the nearest ancestor whose siblings have an element in the same place, or else the list item. */
function cardAround(element: Element): Element | undefined {
  let path = "";
  for (const each of [...selfAndAncestors(element)].slice(0, CARD_LEVELS)) {
    const twins = siblingsLike(each).filter((one) => !path || one.querySelector(`:scope${path}`));
    const isACard = path || each.matches(ITEM) || getComputedStyle(each).display !== "inline";
    // The entries of a card's own menu are siblings too, but the next card has the same words.
    if (twins.length > 1 && isACard && !isRepeatedAround(each)) return each;
    path = ` > ${stepOf(each)}${path}`;
  }
  const around = [...selfAndAncestors(element)].slice(1, CARD_LEVELS);
  return (
    element.closest(ITEM) ?? around.find((each) => each.textContent.trim() !== element.textContent.trim())
  );
}

function isRepeatedAround(part: Element): boolean {
  const outer = [...selfAndAncestors(part)].slice(1, CARD_LEVELS).find((each) => siblingsLike(each)[1]);
  const twin = outer && siblingsLike(outer).find((each) => each !== outer);
  const alike = twin ? [...twin.querySelectorAll(stepOf(part))] : [];
  return (
    alike.length > 0 && (alike.some((each) => each.textContent === part.textContent) || !part.matches(ITEM))
  );
}

/** Return the elements of its kind in its parent. Their classes may differ by a state, such as `odd`. */
function siblingsLike(element: Element): Element[] {
  const shares = (other: Element) =>
    element.matches(ITEM) ||
    (element.classList.length === 0 && other.classList.length === 0) ||
    [...element.classList].some((name) => other.classList.contains(name));
  return [...(element.parentElement?.children ?? [])].filter(
    (each) => each.localName === element.localName && shares(each) && each.checkVisibility(),
  );
}

function gridOf({ rows, headings }: FoundList, read: CellReader): Grid {
  if (rules.labelsOnly) return { header: [], cells: [] };
  return headings ? readTable(headings, rows, read) : readItems(rows, read);
}

function outlineOf(list: FoundList, { header }: Grid, scan: ElementScan) {
  const isBefore = ({ element, facts }: { element: Element; facts: { role?: string } }) =>
    facts.role === "heading" &&
    element.compareDocumentPosition(list.element) & Node.DOCUMENT_POSITION_FOLLOWING;
  const heading =
    list.element.querySelector(":scope > caption") ?? [...scan.elements.values()].findLast(isBefore)?.element;
  return {
    selector: selectorOf(list),
    header,
    is_table: Boolean(list.headings?.length),
    heading: heading ? textOf(heading) : "",
  };
}

function selectorOf({ element, rows, headings }: FoundList): string {
  const outer = [element.parentElement, element].flatMap((each) => (each ? stepOf(each) : [])).join(" > ");
  const [first] = rows;
  if (headings || !first) return `${outer} :is(tr, [role=row])`;
  const shared = [...first.classList].find(
    (name) => isStable(name) && rows.every((row) => row.classList.contains(name)),
  );
  return `${outer} > ${CSS.escape(first.localName)}${shared ? `.${CSS.escape(shared)}` : ""}`;
}

function stepOf({ localName, classList }: Element): string {
  const name = [...classList].find(isStable);
  return CSS.escape(localName) + (name ? `.${CSS.escape(name)}` : "");
}

const isStable = (name: string): boolean => !/\d/.test(name) && name.length < 60;

const withoutPositions = (xpath = ""): string => xpath.replace(/\[\d+\]/g, "");

function linkOf(row: Element): string | undefined {
  const links = [row, ...row.querySelectorAll("a[href]")].flatMap((each) => each.getAttribute("href") ?? []);
  const link = links.find((href) => !/^(#$|#[^/!]|javascript:|mailto:|tel:|$)/.test(href));
  return link && maskUrl(link);
}
