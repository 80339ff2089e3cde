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
  const sought = Object.entries(values ?? {})
    .map(([id, value]) => [id, lettersOf(value).slice(0, COMPARED_CHARS)] as const)
    .filter(([, letters]) => letters.length >= MIN_CHARS);
  if (sought.length === 0 || !document.body) return undefined;
  const text = lettersOf(textIn(document.body));
  return Object.fromEntries(sought.map(([id, letters]) => [id, text.split(letters).length - 1]));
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
const lettersOf = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
