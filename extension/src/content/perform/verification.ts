/** Finds an act's control on the current page, and verifies that the page is still what the server saw. */
import { MASK } from "../../shared/private-text";
import type { Act, Element as Facts } from "../../shared/protocol";
import type { ElementScan } from "../scan/element-scan";
import type { ScannedElement } from "../scan/facts";
import type { PageState } from "../scan/page-state";
import { countValuesShown } from "../scan/read-back";
import { DOCUMENT_ID, refOf } from "../scan/refs";
import { isTextField } from "../scan/roles";
import { rawValueOf, stateOf } from "../scan/states";
import { focusedElement, selfAndAncestors } from "../scan/tree";
import { withheld } from "./errors";
import { holdsValue } from "./fields";
import { focus } from "./mouse";

const SIGNATURE = ["tag", "role", "name", "row", "nearby", "dialog"] as const;
const PAGE_CHANGED = "The page keeps changing, so I’m not sure what I would be using.";

export const isInThisDocument = ({ ref }: Facts): boolean => Boolean(ref?.startsWith(`${DOCUMENT_ID}.`));

/** Return the element with the wanted ref if it still matches its signature, or else the only one that does. */
export function findControl(wanted: Facts, { elements }: ElementScan): ScannedElement {
  const alike = [...elements.values()].filter(({ facts }) => matchesSignature(wanted, facts));
  const own = alike.find(({ facts }) => facts.ref === wanted.ref) ?? (alike[1] ? undefined : alike[0]);
  if (!own) throw withheld(PAGE_CHANGED);
  return own;
}

export function verifyPage(act: Act, { scan, layout }: PageState): void {
  const { page, control, witnesses = [], entries = [], summary = [], mentions, neighbours = [] } = act;
  if (page && layout.isTop && layout.url !== page) throw withheld(PAGE_CHANGED);
  blurFieldBeforeClick(act);
  for (const witness of witnesses.filter(isInThisDocument)) {
    // A script that sets a value causes no event, so the scan may be out of date.
    const [then, now] = [witness.state, stateOf(findControl(witness, scan).element)];
    const isUnchanged =
      (then?.value === undefined || then.value === now?.value) && then?.checked === now?.checked;
    if (!isUnchanged) throw withheld(PAGE_CHANGED);
  }
  for (const entry of entries) verifyEnteredValue(entry, scan);
  if (Object.values(countValuesShown(Object.fromEntries(summary.entries())) ?? {}).includes(0))
    throw withheld("This page does not show all that was entered, as it did in the recording.");
  if (mentions && !isPageAbout(mentions, neighbours))
    throw withheld("I can’t tell that this page is about “{record}”. Check that it is the right one.", {
      record: mentions,
    });
  const other =
    !mentions &&
    control &&
    neighbours[0] &&
    recordNamedInPrompt(findControl(control, scan).rendered, neighbours);
  if (other)
    throw withheld("This question is about “{record}”, which is not the one that is meant.", {
      record: other,
    });
}

/** Blur the last field ahead of a click, since an app may rewrite its value on blur. */
export function blurFieldBeforeClick({ action, control, witnesses = [] }: Act): void {
  const field = focusedElement();
  // Only for a button or link: an autocomplete item would disappear with the focus.
  const isACommand = /click/.test(action) && /^(button|link)$/.test(control?.role ?? "");
  if (field && isACommand && isTextField(field) && witnesses.some(({ ref }) => ref === refOf(field)))
    focus(undefined);
}

/** Throw unless a field holds what was entered. The error names the field, and its value stays in the page. */
function verifyEnteredValue(entry: Facts, scan: ElementScan): void {
  const [field, { value = "", filled } = {}] = [entry.name ?? "", entry.state];
  if (!isInThisDocument(entry)) {
    if (filled === false) return;
    throw withheld(
      field
        ? "“{field}” is in another frame, where I can’t compare it. Check it, and do this step yourself."
        : "A field is in another frame, where I can’t compare it. Check it, and do this step yourself.",
      { field },
    );
  }
  if (holdsValue(findControl(entry, scan).element, value) || (filled === false && isValueOnPage(value)))
    return;
  throw withheld(
    field
      ? "“{field}” holds another value. That is not what was entered."
      : "A field holds another value. That is not what was entered.",
    { field },
  );
}

/** Whether an entered value shows elsewhere on the page, as a tag or a line of an order does. */
function isValueOnPage(value: string): boolean {
  const fields = [...document.querySelectorAll("input, textarea")].map((each) => rawValueOf(each) ?? "");
  const text = [visibleText(document.body), ...fields].join(" ").toLowerCase();
  return value
    .toLowerCase()
    .split(/[,;]/)
    .every((part) => text.includes(part.replace(/\s+/g, " ").trim()));
}

/** Return the other record that a confirmation's text names. Text that lists them all names none. */
function recordNamedInPrompt(button: Element, neighbours: string[]): string | undefined {
  const hasText = (part: Element) => {
    const labels = [...part.querySelectorAll("a, button, [role=button]")].map(visibleText);
    return paddedWords(visibleText(part)).trim().length > paddedWords(labels.join(" ")).trim().length;
  };
  const question =
    button.closest("dialog, [role$=dialog]") ?? [...selfAndAncestors(button)].slice(1).find(hasText);
  const text = paddedWords(question ? visibleText(question) : "");
  const named = neighbours.filter((each) => paddedWords(each).trim() && text.includes(paddedWords(each)));
  return named.length > 1 && named.length === neighbours.length ? undefined : named[0];
}

// biome-ignore lint/performance/useDomNodeTextContent: what is hidden must not count
const visibleText = (element: Element) => ((element as HTMLElement).innerText ?? "").replace(/\s+/g, " ");

const paddedWords = (text: string) => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("  ")} `;

function matchesSignature(wanted: Facts, facts: Facts): boolean {
  const attributes = Object.entries(wanted.attrs ?? {});
  return (
    SIGNATURE.every((part) => (wanted[part] ?? "") === (facts[part] ?? "")) &&
    attributes.every(([name, value]) => facts.attrs?.[name] === value)
  );
}

/** Whether the page's title and a heading both have the record's number. Its text is full of other numbers. */
function isHeadedByNumber(name: string, neighbours: string[]): boolean {
  const numbersIn = (text: string): string[] => text.match(/\d+(?:[.,:/-]\d+)*/g) ?? [];
  const headings = [...document.querySelectorAll("h1, h2")].filter((each) => each.checkVisibility());
  const headed = headings.flatMap((each) => numbersIn(visibleText(each)));
  // In the title it has to be a word of its own, since “Q4” is not about record 4.
  const isInTitle = paddedWords(document.title).includes(paddedWords(name));
  return isInTitle && headed.includes(name) && !neighbours.some((each) => headed.includes(each));
}

/**
 * Whether the page names this record more often than any neighbour, since a list names them all alike.
 *
 * "Ann Lee-Smith" does not count for "Ann Lee".
 */
function isPageAbout(name: string, neighbours: string[]): boolean {
  if (isHeadedByNumber(name, neighbours)) return true;
  let text = paddedWords(visibleText(document.body));
  const counts = new Map<string, number>();
  for (const each of [...new Set([name, ...neighbours].map(paddedWords))].sort(
    (a, b) => b.length - a.length,
  )) {
    const parts = each.trim() ? text.split(each) : [text];
    counts.set(each, parts.length - 1);
    text = parts.join(" | ");
  }
  const own = counts.get(paddedWords(name)) ?? 0;
  counts.delete(paddedWords(name));
  return !name.includes(MASK) && own > Math.max(0, ...counts.values());
}
