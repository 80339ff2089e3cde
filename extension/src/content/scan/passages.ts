/** Extracts a page's plain text for the agent. A scan has only controls, headings and messages. */
import type { Element as Facts } from "../../shared/protocol";
import { isMasked, rules } from "../privacy/rules";
import { boxOf, isShown } from "./boxes";
import type { ElementScan } from "./element-scan";
import { cleanText, textOf } from "./names";
import { drawnChildren, isInline, isRendered } from "./tree";

const MAX_PASSAGES = 400;
const MAX_OPTIONS = 30;
const TAG = "#text";

export function passagesOf({ elements }: ElementScan): Facts[] {
  const passages: Facts[] = [];
  const add = (element: Element, text: string) => {
    const box = boxOf(element);
    if (text && isShown(element, box)) passages.push({ tag: TAG, text, rect_px: box });
  };
  const visit = (element: Element) => {
    const known = elements.get(element);
    if (element instanceof HTMLSelectElement && known) return add(element, optionsOf(element, known.facts));
    const isDialog = /dialog/.test(known?.facts.role ?? "");
    if ((known && !isDialog) || passages.length >= MAX_PASSAGES || !isRendered(element) || isMasked(element))
      return;
    const nodes = drawnChildren(element);
    const parts = nodes.filter((node) => node instanceof Element);
    if (element.matches("tr, [role=row]")) return add(element, parts.map(textOf).filter(Boolean).join("; "));
    const isOwn = !element.matches("label, textarea") && hasOwnText(element, elements);
    if (isOwn) add(element, textOf(element));
    for (const part of parts) if (!(isOwn && isInline(part))) visit(part);
  };
  if (document.body && !rules.labelsOnly) visit(document.body);
  return passages;
}

/** Whether an element has text of its own, outside its blocks and controls. */
function hasOwnText(element: Element, found: ElementScan["elements"]): boolean {
  return drawnChildren(element).some((node) =>
    node instanceof Element
      ? isInline(node) && !found.has(node) && isRendered(node) && hasOwnText(node, found)
      : node instanceof Text && /[\p{L}\p{N}]/u.test(node.data),
  );
}

/** List a select's options as text, unless its value is masked. */
function optionsOf(list: HTMLSelectElement, { name, state }: Facts): string {
  const options = [...list.options].slice(0, MAX_OPTIONS).map(({ label }) => label);
  return state?.value === undefined
    ? ""
    : cleanText(`Options of ${name ?? "a list"}: ${options.join("; ")}`, 400);
}
