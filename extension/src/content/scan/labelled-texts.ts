/** Reads what a page shows after a label, as in “Status: New”, for a step that notes that value. */
import type { Element as Facts } from "../../shared/protocol";
import { rules } from "../privacy/rules";
import { cellText } from "./cells";
import { isRendered } from "./tree";

const TAG = "#value";

export function labelledTexts(sought: Facts[] = []): Facts[] {
  const labels = sought.flatMap(({ tag, name }) => (tag === TAG && name ? name : []));
  if (labels.length === 0 || rules.labelsOnly || !document.body) return [];
  const [found, texts] = [[] as Facts[], document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)];
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const own = bare(node.textContent);
    const [name, label] = [labels.find((each) => bare(each) === own), node.parentElement];
    if (!(name && label && isRendered(label)) || label.closest("thead, option")) continue;
    const text = textAfter(label, own);
    if (text) found.push({ tag: TAG, name, text });
  }
  return found;
}

/** Return the text of the label's neighbour, or the rest of the text of the element around it. */
function textAfter(label: Element, words: string): string {
  let own = label;
  while (own.parentElement && bare(own.parentElement.textContent) === words) own = own.parentElement;
  const holder = bare(own.textContent) === words ? own.parentElement : own;
  if (holder !== own && !own.nextSibling?.textContent?.trim())
    return own.nextElementSibling ? cellText(own.nextElementSibling) : "";
  if (holder !== own && own.nextSibling instanceof Element) return cellText(own.nextSibling);
  const whole = holder ? cellText(holder) : "";
  return whole.toLowerCase().startsWith(words) ? whole.slice(words.length).replace(/^[\s:：]+/, "") : "";
}

const bare = (text: string | null): string =>
  (text ?? "")
    .replace(/\s+/g, " ")
    .replace(/[\s:：*]+$/, "")
    .trim()
    .toLowerCase();
