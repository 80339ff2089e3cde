/** A list need not be a table. Where its items repeat a control, each item's text says whose it is. */
import { type Found, NEARBY_CHARS } from "./facts";
import { otherFrames } from "./frames";
import { linesOf } from "./names";
import { lineageOf, parentOf } from "./tree";
import { isInActionBar } from "./widgets";

const MOST_LEVELS = 6;

const ITEM = "li, article, [role=listitem], [role=article]";
const RUNNING_NUMBER = /^\W*\d\d?\W*$/;
const COMMAND = /^(button|link|checkbox|switch|)$/;

// An item reads the same whether or not its menu is open.
const isInMenu = (part: Element) =>
  part.role === "menuitem" || (part.localName === "li" && isInActionBar(part));

export function tellTwinsApart(everything: Map<Element, Found>): void {
  noteSurroundings(everything);
  const byLook = new Map<string, Found[]>();
  for (const found of everything.values()) {
    const { role, name, row, attrs } = found.facts;
    if (!found.isControl || row || !(name || attrs?.icon)) continue;
    const look = `${role} ${name ?? attrs?.icon}`;
    if (!byLook.get(look)?.push(found)) byLook.set(look, [found]);
  }
  const texts = new Map<Element, string>();
  for (const twins of byLook.values()) {
    for (const { found, item } of itemsOf(twins)) {
      if (!texts.has(item)) texts.set(item, linesOf(item, NEARBY_CHARS, isInMenu));
      found.facts.nearby = texts.get(item) || found.facts.nearby;
    }
  }
  // Only one item has its menu open, so what is in that has no twins.
  for (const { element, facts } of texts.size > 0 ? everything.values() : []) {
    const item = !facts.row && isInMenu(element) && [...lineageOf(element)].find((each) => texts.has(each));
    if (item) facts.nearby = texts.get(item) || facts.nearby;
  }
}

/**
 * What says that a control may have twins, even while none is there: the text of its list's item, and
 * the number of other frames. A row that begins with a running number is an item too.
 */
function noteSurroundings(everything: Map<Element, Found>): void {
  const [frames, texts] = [otherFrames(), new Map<Element, string>()];
  for (const { face, facts, isControl } of everything.values()) {
    if (!isControl) continue;
    if (frames > 0) facts.attrs = { ...facts.attrs, "other-frames": String(frames) };
    if (!COMMAND.test(facts.role ?? "") || facts.landmark === "navigation") continue;
    const kind = facts.row ? RUNNING_NUMBER.test(facts.row) && "tr, [role=row]" : ITEM;
    const item = kind && face.parentElement?.closest(kind);
    if (!item) continue;
    if (!texts.has(item)) texts.set(item, linesOf(item, NEARBY_CHARS, isInMenu));
    const text = texts.get(item);
    if (text && text.split("\n")[0] !== facts.name) facts.attrs = { ...facts.attrs, item: text };
  }
}

/** Climbs from all of them at once, to the items that share a parent. */
function* itemsOf(twins: Found[]): Generator<{ found: Found; item: Element }> {
  let climbers = twins.map((found) => ({ found, item: found.face }));
  for (let level = 0; level < MOST_LEVELS && climbers.length > 1; level++) {
    const families = Map.groupBy(climbers, ({ item }) => parentOf(item));
    climbers = [];
    for (const [parent, family] of families) {
      const [first, second] = family;
      if (first && !second && parent) climbers.push({ found: first.found, item: parent });
      if (level === 0 || first?.item.localName !== second?.item.localName) continue;
      yield* family;
    }
  }
}
