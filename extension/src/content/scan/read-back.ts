/** Counts how often the page shows what was entered, which is how a write is read back. */
import { isNotice } from "./notices";
import { isTextField, roleOf } from "./roles";
import { drawnChildren } from "./tree";

// A list may cut a long text short.
const COMPARED_CHARS = 24;
// Anything shorter appears on most pages by chance.
const MIN_CHARS = 3;

let hasBeenTypedIn = false;
addEventListener(
  "input",
  () => {
    hasBeenTypedIn = true;
  },
  true,
);

/** Count each value's occurrences on the page, by id. Values that are too short are left out. */
export function countValuesShown(
  values: Record<string, string> | undefined,
): Record<string, number> | undefined {
  const sought = Object.entries(values ?? {}).filter(
    ([, value]) => partsOf(value).join(".").length >= MIN_CHARS,
  );
  if (sought.length === 0 || !document.body) return undefined;
  const text = textIn(document.body);
  const [letters, parts] = [lettersOf(text), partsOf(text).join(".")];
  const count = (value: string) =>
    lettersOf(value).length < MIN_CHARS
      ? parts.split(partsOf(value).join(".")) // Its gap is what tells “2.0” from “2027”.
      : letters.split(lettersOf(value).slice(0, COMPARED_CHARS));
  return Object.fromEntries(sought.map(([id, value]) => [id, count(value).length - 1]));
}

/** Return the page's text. Fields and messages count only on a page not typed in, where they are no echo. */
function textIn(element: Element): string {
  if (isTextField(element)) {
    if (hasBeenTypedIn) return "";
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  }
  const isHidden = element.matches("script, style, select, template, [hidden], dialog:not([open])");
  if (isHidden || (hasBeenTypedIn && isNotice(element, roleOf(element), false))) return "";
  const parts = drawnChildren(element).map((node) =>
    node instanceof Element ? textIn(node) : node instanceof Text ? node.data : "",
  );
  return parts.join("");
}

/** Reduce text to lower-case letters and digits, since an app may show a value with other spacing or case. */
const lettersOf = (text: string) => partsOf(text).join("");

const partsOf = (text: string): string[] =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
