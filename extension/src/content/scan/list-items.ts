/** Tells repeated controls in a list apart, by adding the text of each one's item. */
import type { Element as Facts } from "../../shared/protocol";
import { NEARBY_CHARS, type ScannedElement } from "./facts";
import { countOtherFrames } from "./frames";
import { labelsOf } from "./labels";
import { linesOf } from "./names";
import { parentOf, selfAndAncestors } from "./tree";
import { isInActionBar } from "./widgets";

const MAX_LEVELS = 6;

const ITEM = "li, article, [role=listitem], [role=article]";
const RUNNING_NUMBER = /^\W*\d\d?\W*$/;
const COMMAND = /^(button|link|checkbox|switch|)$/;

// Whether an element is in a menu, which an item's text leaves out so that it reads the same open or shut.
const isInMenu = (part: Element) =>
  part.role === "menuitem" || (part.localName === "li" && isInActionBar(part));

// A box whose name is only for screen readers, such as “Select Ann”, looks like those of the other items.
const selectsItsItem = ({ element, facts }: ScannedElement) =>
  facts.role === "checkbox" &&
  element.localName === "input" &&
  element.hasAttribute("aria-label") &&
  labelsOf(element).length === 0;

export function addListItemText(elements: Map<Element, ScannedElement>, sought: Facts[]): void {
  addLookalikeHints(elements);
  const byAppearance = new Map<string, ScannedElement[]>();
  for (const found of elements.values()) {
    const { role, name, row, attrs } = found.facts;
    if (!found.isControl || row || !(name || attrs?.icon)) continue;
    const appearance = `${role} ${selectsItsItem(found) ? attrs?.class : (name ?? attrs?.icon)}`;
    if (!byAppearance.get(appearance)?.push(found)) byAppearance.set(appearance, [found]);
  }
  const texts = new Map<Element, string>();
  for (const lookalikes of byAppearance.values()) {
    for (const { found, item } of itemsOf(lookalikes)) {
      if (!texts.has(item)) texts.set(item, linesOf(item, NEARBY_CHARS, isInMenu));
      const text = texts.get(item);
      found.facts.nearby = text || found.facts.nearby;
      if (text && selectsItsItem(found)) found.facts.attrs = { ...found.facts.attrs, item: text };
    }
  }
  // A loop knows its list's items, so the control in the last one that is left needs no lookalike.
  for (const { tag, name, selector } of sought) {
    if (!(tag === "#item" && selector && CSS.supports(`selector(${selector})`))) continue;
    for (const { rendered, facts } of elements.values()) {
      const item = facts.name === name && !facts.row && rendered.parentElement?.closest(selector);
      if (item) facts.nearby = linesOf(item, NEARBY_CHARS, isInMenu) || facts.nearby;
    }
  }
  // Only one item has its menu open, so the controls in that menu have no lookalikes.
  for (const { element, facts } of texts.size > 0 ? elements.values() : []) {
    const item =
      !facts.row && isInMenu(element) && [...selfAndAncestors(element)].find((each) => texts.has(each));
    if (item) facts.nearby = texts.get(item) || facts.nearby;
  }
}

/**
 * Add hints that a control may have lookalikes, even while none is shown.
 *
 * They are the text of its list item, or of a row that begins with a running number, and the number of other
 * frames.
 */
function addLookalikeHints(elements: Map<Element, ScannedElement>): void {
  const [frames, texts] = [countOtherFrames(), new Map<Element, string>()];
  for (const { rendered, facts, isControl } of elements.values()) {
    if (!isControl) continue;
    if (frames > 0) facts.attrs = { ...facts.attrs, "other-frames": String(frames) };
    if (!COMMAND.test(facts.role ?? "") || facts.landmark === "navigation") continue;
    const kind = facts.row ? RUNNING_NUMBER.test(facts.row) && "tr, [role=row]" : ITEM;
    const item = kind && rendered.parentElement?.closest(kind);
    if (!item) continue;
    if (!texts.has(item)) texts.set(item, linesOf(item, NEARBY_CHARS, isInMenu));
    const text = texts.get(item);
    if (text && text.split("\n")[0] !== facts.name) facts.attrs = { ...facts.attrs, item: text };
  }
}

/** Yield each lookalike's list item, by climbing from all of them at once to the ancestors that share a parent. */
function* itemsOf(lookalikes: ScannedElement[]): Generator<{ found: ScannedElement; item: Element }> {
  let candidates = lookalikes.map((found) => ({ found, item: found.rendered }));
  for (let level = 0; level < MAX_LEVELS && candidates.length > 1; level++) {
    const byParent = Map.groupBy(candidates, ({ item }) => parentOf(item));
    candidates = [];
    for (const [parent, siblings] of byParent) {
      const [first, second] = siblings;
      if (first && !second && parent) candidates.push({ found: first.found, item: parent });
      if (level === 0 || first?.item.localName !== second?.item.localName) continue;
      yield* siblings;
    }
  }
}
