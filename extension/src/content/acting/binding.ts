/** Finds an act's control on the page as it is now, and checks that the page still is what the server saw. */
import { MASK } from "../../shared/private-text";
import type { Act, Element as Facts } from "../../shared/protocol";
import type { Found } from "../page/facts";
import type { Reading } from "../page/reading";
import { DOCUMENT } from "../page/refs";
import type { Survey } from "../page/scan";
import { withheld } from "./refusals";

const SIGNATURE = ["tag", "role", "name", "row", "nearby", "dialog"] as const;
const CHANGED = "The page keeps changing, so I’m not sure what I would be using.";

export const isHere = ({ ref }: Facts): boolean => Boolean(ref?.startsWith(`${DOCUMENT}.`));

/** The element itself if it still fits its signature, and otherwise the only one that does. */
export function bind(wanted: Facts, { found }: Survey): Found {
  const alike = [...found.values()].filter(({ facts }) => fits(wanted, facts));
  const own = alike.find(({ facts }) => facts.ref === wanted.ref) ?? (alike[1] ? undefined : alike[0]);
  if (!own) throw withheld(CHANGED);
  return own;
}

export function confirmPage(act: Act, { survey, layout }: Reading): void {
  const { page, witnesses = [], mentions, neighbours = [] } = act;
  if (page && layout.isTop && layout.url !== page) throw withheld(CHANGED);
  for (const witness of witnesses.filter(isHere)) {
    const [then, now] = [witness.state, bind(witness, survey).facts.state];
    const isAsItWas =
      (then?.value === undefined || then.value === now?.value) && then?.checked === now?.checked;
    if (!isAsItWas) throw withheld(CHANGED);
  }
  if (mentions && !isAbout(mentions, neighbours))
    throw withheld(`I can’t tell that this page is about “${mentions}”. Check that it is the right one.`);
}

function fits(wanted: Facts, facts: Facts): boolean {
  const attributes = Object.entries(wanted.attrs ?? {});
  return (
    SIGNATURE.every((part) => (wanted[part] ?? "") === (facts[part] ?? "")) &&
    attributes.every(([name, value]) => facts.attrs?.[name] === value)
  );
}

/** A list beside the form names them all alike. "Ann Lee-Smith" does not count for "Ann Lee". */
function isAbout(name: string, neighbours: string[]): boolean {
  const words = (text: string) => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("  ")} `;
  // biome-ignore lint/performance/useDomNodeTextContent: what is hidden must not count
  let text = words(document.body.innerText);
  const counts = new Map<string, number>();
  for (const each of [...new Set([name, ...neighbours].map(words))].sort((a, b) => b.length - a.length)) {
    const parts = each.trim() ? text.split(each) : [text];
    counts.set(each, parts.length - 1);
    text = parts.join(" | ");
  }
  const own = counts.get(words(name)) ?? 0;
  counts.delete(words(name));
  return !name.includes(MASK) && own > Math.max(0, ...counts.values());
}
