/** Reads the cells of a list's rows, and the names of its columns. */
import { MASK } from "../../shared/private-text";
import { isMasked, matchesMaskSelector } from "../privacy/rules";
import { isHiddenAway } from "./boxes";
import { cleanText, textBlocksOf } from "./names";
import { stateOf } from "./states";
import { drawnChildren, isInline, isRendered } from "./tree";

const CELL_CHARS = 20_000;
const MAX_COLUMNS = 100;
const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
// Commands on a row, which follow its text.
const COMMANDS =
  "button, [role=button], [role=menu], :is(ul, div):has(> * > a):has(> * + * > :is(a, button))";

export interface Grid {
  header: string[];
  cells: string[][];
}

export type CellReader = (cell: Element) => string;

export const cellsOf = (row: Element): Element[] =>
  [...row.querySelectorAll(CELL)].filter(
    (cell) => cell.parentElement?.closest("tr, [role=row]") === row && isRendered(cell),
  );

/** Read a table. A cell that spans several columns or rows counts for the first column and for each row. */
export function readTable(headings: Element[], rows: Element[], read: CellReader): Grid {
  const names = spread(headings, (cell, isFirst) => (isFirst || headings.length > 1 ? headingOf(cell) : ""));
  const cells = spread(rows, (cell, isFirst) => (isFirst ? read(cell) : ""));
  const data = spread(rows, (cell) => (holdsOnlyCommands(cell) ? "" : "data"));
  const width = Math.min(Math.max(0, ...[...names, ...cells].map((each) => each.length)), MAX_COLUMNS);
  const header = Array.from({ length: width }, (_, at) =>
    [...new Set(names.map((each) => each[at]).filter(Boolean))].join(" "),
  );
  const kept = [...header.keys()].filter(
    (at) => header[at] || cells.some((row, y) => row[at] && data[y]?.[at]),
  );
  return {
    header: uniqueNames(kept.map((at) => header[at] || `Column ${at + 1}`)),
    cells: cells.map((row) => kept.map((at) => row[at] ?? "")),
  };
}

/** Read a list of cards. Texts are in one column if they have the same place in their cards' markup. */
export function readItems(items: Element[], read: CellReader): Grid {
  const places = new Map<string, string>();
  const rows = items.map((item) => {
    const blocks = [...textBlocksOf(item)].filter((each) => !(each.closest("button") || isHiddenAway(each)));
    const keys = uniqueNames(blocks.map((each) => placeIn(item, each)));
    for (const [at, key] of keys.entries())
      if (!places.has(key)) places.set(key, columnName(blocks[at], item));
    return new Map(keys.map((key, at) => [key, read(blocks[at] as Element)]));
  });
  const keys = [...places.keys()].slice(0, MAX_COLUMNS);
  return {
    header: uniqueNames(keys.map((key) => places.get(key) ?? "")),
    cells: rows.map((row) => keys.map((key) => row.get(key) ?? "")),
  };
}

/** Return a cell's text as it is drawn. With none, its fields' values or its pictures' descriptions count. */
export function cellText(cell: Element): string {
  if (isMasked(cell)) return MASK;
  const others = () =>
    [...cell.querySelectorAll<HTMLImageElement>("input, select, textarea, img[alt]")]
      .filter((each) => isRendered(each) && !isMasked(each))
      .map((each) => (each.localName === "img" ? each.alt : (stateOf(each)?.value ?? "")));
  return cleanText(drawnText(cell, matchesMaskSelector).trim() || others().join(" "), CELL_CHARS);
}

function drawnText(cell: Element, isHidden: (element: Element) => boolean): string {
  let text = "";
  const read = (parent: Element): void => {
    for (const node of drawnChildren(parent)) {
      if (node instanceof Text) text += node.data;
      if (!(node instanceof Element && isRendered(node)) || node.matches("input, select, textarea")) continue;
      if (isHidden(node)) text += ` ${MASK} `;
      else if (!(text.trim() && node.matches(COMMANDS)) && !isOnlySpoken(node)) {
        const gap = isInline(node) ? "" : " ";
        text += gap;
        read(node);
        text += gap;
      }
    }
  };
  read(cell);
  return text;
}

/** Read cells so that a masked one shows as much as it has of `sought`, a text that the server already knows. */
export const comparingWith =
  (sought: string): CellReader =>
  (cell) => {
    const shown = cellText(cell);
    if (!shown.includes(MASK)) return shown;
    const plain = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
    const own = plain(drawnText(cell, () => false));
    const start = own.replace(/ ?(…|\.{3})$/, "");
    if (own === plain(sought)) return sought;
    return start && start !== own && plain(sought).startsWith(start) ? `${start}…` : shown;
  };

const isOnlySpoken = (element: Element): boolean =>
  element.childElementCount === 0 && !element.matches("br") && isHiddenAway(element);

function holdsOnlyCommands(cell: Element): boolean {
  const commands = [...cell.querySelectorAll("button, [role=button], a[href='#']")];
  const bare = (text: string) => text.replace(/\s/g, "");
  return (
    commands.length > 0 && bare(cell.textContent) === bare(commands.map((each) => each.textContent).join(""))
  );
}

const headingOf = (cell: Element): string => cellText(cell).slice(0, 200);

function spread(rows: Element[], read: (cell: Element, isFirst: boolean) => string): string[][] {
  const grid: string[][] = rows.map(() => []);
  for (const [y, row] of rows.entries()) {
    let x = 0;
    for (const cell of cellsOf(row)) {
      const [across, down] = ["colspan", "rowspan"].map((name) =>
        Math.min(Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`)) || 1, MAX_COLUMNS),
      ) as [number, number];
      while (grid[y]?.[x] !== undefined) x += 1;
      for (let column = 0; column < across; column++) {
        const text = read(cell, column === 0);
        for (const line of grid.slice(y, y + down)) line[x + column] = text;
      }
      x += across;
    }
  }
  return grid;
}

function placeIn(item: Element, block: Element): string {
  const path: string[] = [];
  for (let each: Element | null = block; each && each !== item; each = each.parentElement)
    path.push(`${each.localName}.${each.classList[0] ?? ""}`);
  return path.join(" ");
}

/** Name a card's column by its markup's last word, as in `card-title`. */
function columnName(block: Element | undefined, item: Element): string {
  const named = block?.closest("[class]");
  const word = named && item.contains(named) && /([a-z]{3,})$/i.exec(named.classList[0] ?? "")?.[1];
  return word ? word.charAt(0).toUpperCase() + word.slice(1) : "Text";
}

function uniqueNames(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let unique = name;
    for (let count = 2; taken.has(unique); count++) unique = `${name} ${count}`;
    taken.add(unique);
    return unique;
  });
}
