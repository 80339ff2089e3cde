/** A list need not be a table. Where its items repeat a control, each item's text says whose it is. */
import { type Found, NEARBY_CHARS } from "./facts";
import { textOf } from "./names";
import { parentOf } from "./tree";

const MOST_LEVELS = 6;

export function tellTwinsApart(everything: Iterable<Found>): void {
  const byLook = new Map<string, Found[]>();
  for (const found of everything) {
    const { role, name, row, attrs } = found.facts;
    if (!found.isControl || row || !(name || attrs?.icon)) continue;
    const look = `${role} ${name ?? attrs?.icon}`;
    if (!byLook.get(look)?.push(found)) byLook.set(look, [found]);
  }
  for (const twins of byLook.values()) if (twins.length > 1) describeItems(twins);
}

/** Climbs from all of them at once, to the items that share a parent. */
function describeItems(twins: Found[]): void {
  let climbers = twins.map((found) => ({ found, item: found.face }));
  for (let level = 0; level < MOST_LEVELS && climbers.length > 1; level++) {
    const families = Map.groupBy(climbers, ({ item }) => parentOf(item));
    climbers = [];
    for (const [parent, family] of families) {
      const [first, second] = family;
      if (first && !second && parent) climbers.push({ found: first.found, item: parent });
      if (level === 0 || first?.item.localName !== second?.item.localName) continue;
      for (const { found, item } of family) {
        found.facts.nearby = textOf(item).slice(0, NEARBY_CHARS) || found.facts.nearby;
      }
    }
  }
}
