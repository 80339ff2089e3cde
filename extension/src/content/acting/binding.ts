/** Finds an act's control on the page as it is now, and checks that the page still is what the server saw. */
import { MASK } from "../../shared/private-text";
import type { Act, Element as Facts } from "../../shared/protocol";
import { countShown } from "../effects/read-back";
import type { Found } from "../page/facts";
import type { Reading } from "../page/reading";
import { DOCUMENT, refOf } from "../page/refs";
import { isTextField } from "../page/roles";
import type { Survey } from "../page/scan";
import { rawValueOf, stateOf } from "../page/states";
import { focused, lineageOf } from "../page/tree";
import { holdsValue } from "./entries";
import { focus } from "./mouse";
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
  const { page, control, witnesses = [], entries = [], summary = [], mentions, neighbours = [] } = act;
  if (page && layout.isTop && layout.url !== page) throw withheld(CHANGED);
  leaveField(act);
  for (const witness of witnesses.filter(isHere)) {
    // A script that sets a value causes no event, so the survey may be out of date.
    const [then, now] = [witness.state, stateOf(bind(witness, survey).element)];
    const isAsItWas =
      (then?.value === undefined || then.value === now?.value) && then?.checked === now?.checked;
    if (!isAsItWas) throw withheld(CHANGED);
  }
  for (const entry of entries) confirmEntry(entry, survey);
  if (Object.values(countShown(Object.fromEntries(summary.entries())) ?? {}).includes(0))
    throw withheld("This page does not show all that was entered, as it did in the recording.");
  if (mentions && !isAbout(mentions, neighbours))
    throw withheld(`I can’t tell that this page is about “${mentions}”. Check that it is the right one.`);
  const other = !mentions && control && neighbours[0] && askedAbout(bind(control, survey).face, neighbours);
  if (other) throw withheld(`This question is about “${other}”, which is not the one that is meant.`);
}

/** A click takes the focus from the last field, and an app may rewrite the field's value then. */
export function leaveField({ action, control, witnesses = [] }: Act): void {
  const field = focused();
  // A suggestion would go away with the focus.
  const isACommand = /click/.test(action) && /^(button|link)$/.test(control?.role ?? "");
  if (field && isACommand && isTextField(field) && witnesses.some(({ ref }) => ref === refOf(field)))
    focus(undefined);
}

/** The reason names the field and never its value, which is masked so that it stays in the page. */
function confirmEntry(entry: Facts, survey: Survey): void {
  const [name, { value = "", filled } = {}] = [entry.name ? `“${entry.name}”` : "A field", entry.state];
  if (!isHere(entry)) {
    if (filled === false) return;
    throw withheld(
      `${name} is in another frame, where I can’t compare it. Check it, and do this step yourself.`,
    );
  }
  if (holdsValue(bind(entry, survey).element, value) || (filled === false && isOnThePage(value))) return;
  throw withheld(`${name} holds another value. That is not what was entered.`);
}

/** As a tag is, or a line of an order. */
function isOnThePage(value: string): boolean {
  const fields = [...document.querySelectorAll("input, textarea")].map((each) => rawValueOf(each) ?? "");
  const text = [shownIn(document.body), ...fields].join(" ").toLowerCase();
  return value
    .toLowerCase()
    .split(/[,;]/)
    .every((part) => text.includes(part.replace(/\s+/g, " ").trim()));
}

/** The neighbour that the text around a confirmation's button names. A list of them all names none. */
function askedAbout(button: Element, neighbours: string[]): string | undefined {
  const hasText = (part: Element) => {
    const labels = [...part.querySelectorAll("a, button, [role=button]")].map(shownIn);
    return wordsIn(shownIn(part)).trim().length > wordsIn(labels.join(" ")).trim().length;
  };
  const question = button.closest("dialog, [role$=dialog]") ?? [...lineageOf(button)].slice(1).find(hasText);
  const text = wordsIn(question ? shownIn(question) : "");
  const named = neighbours.filter((each) => wordsIn(each).trim() && text.includes(wordsIn(each)));
  return named.length > 1 && named.length === neighbours.length ? undefined : named[0];
}

// biome-ignore lint/performance/useDomNodeTextContent: what is hidden must not count
const shownIn = (element: Element) => ((element as HTMLElement).innerText ?? "").replace(/\s+/g, " ");

const wordsIn = (text: string) => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("  ")} `;

function fits(wanted: Facts, facts: Facts): boolean {
  const attributes = Object.entries(wanted.attrs ?? {});
  return (
    SIGNATURE.every((part) => (wanted[part] ?? "") === (facts[part] ?? "")) &&
    attributes.every(([name, value]) => facts.attrs?.[name] === value)
  );
}

/** A list beside the form names them all alike. "Ann Lee-Smith" does not count for "Ann Lee". */
function isAbout(name: string, neighbours: string[]): boolean {
  let text = wordsIn(shownIn(document.body));
  const counts = new Map<string, number>();
  for (const each of [...new Set([name, ...neighbours].map(wordsIn))].sort((a, b) => b.length - a.length)) {
    const parts = each.trim() ? text.split(each) : [text];
    counts.set(each, parts.length - 1);
    text = parts.join(" | ");
  }
  const own = counts.get(wordsIn(name)) ?? 0;
  counts.delete(wordsIn(name));
  return !name.includes(MASK) && own > Math.max(0, ...counts.values());
}
