/** Finds the parts of the viewport that a screenshot must not show. */

import { intersection, isEmpty, type Rect, rectOf } from "../../shared/geometry";
import type { BlurredPart } from "../../shared/protocol";
import { matchesPattern } from "../../shared/url-patterns";
import { viewportRect } from "../scan/boxes";
import { IS_TOP } from "../scan/frames";
import { roleOf } from "../scan/roles";
import { rawValueOf } from "../scan/states";
import { drawnChildren, isInline, isNeverDrawn, isRendered } from "../scan/tree";
import { containsMasked, matchesMaskSelector, rules, showsLabel } from "./rules";
import { isContactField, isSecret, maskValue, mayBecomePrivate, privateSpansIn } from "./secrets";

const FIELDS = new Set(["input", "select", "textarea"]);
const PICTURES = new Set(["canvas", "embed", "image", "img", "object", "video"]);
// Cells are kept apart, since the numbers in neighbouring ones are not one number.
const CELLS = new Set(["li", "td", "th"]);
const [LINE_GAP, CELL_GAP] = ["\n", "|"];
// Anything smaller is an icon.
const PICTURE_PX = 24;

/** `all` masks every word and picture, `found` only what looks private. */
type MaskScope = "all" | "found";

interface TextPiece {
  node: Text;
  /** The separator between this text and the one before it. */
  gap: string;
}

export function privateRegions(): Rect[] {
  const regions: DOMRect[] = [];
  const pieces: TextPiece[] = [];
  let gap = "";

  const visit = (element: Element, outer: MaskScope, inSelected: boolean) => {
    const tag = element.localName;
    const breaks = !isInline(element, tag);
    // Hidden elements have no boxes anyway, but hidden words within a line would split the text read there.
    if (isNeverDrawn(tag) || (!breaks && gap === "" && !isRendered(element, tag))) return;
    // A masked element's descendants are masked too, since they may overflow it.
    const selected = inSelected || matchesMaskSelector(element);
    const scope = selected
      ? "all"
      : rules.labelsOnly && showsLabel(element, roleOf(element, tag))
        ? "found"
        : outer;
    const isPrivate = FIELDS.has(tag)
      ? holdsPrivate(element, scope)
      : (selected || rules.labelsOnly) && drawsContent(element, tag);
    if (isPrivate || (selected && !inSelected)) regions.push(element.getBoundingClientRect());
    if (FIELDS.has(tag)) return;
    if (breaks) gap = gap === CELL_GAP || CELLS.has(tag) ? CELL_GAP : LINE_GAP;
    for (const node of drawnChildren(element, tag)) {
      if (node instanceof Element) visit(node, scope, selected);
      else if (node instanceof Text && scope === "found") {
        pieces.push({ node, gap });
        gap = "";
      } else if (node instanceof Text && node.data.trim()) regions.push(...boxesOf(node, 0, node.length));
    }
    if (breaks) gap = gap === CELL_GAP || CELLS.has(tag) ? CELL_GAP : LINE_GAP;
  };

  if (document.documentElement) visit(document.documentElement, rules.labelsOnly ? "all" : "found", false);
  // One visible string may span many nodes: inline, like <b>ann</b>@example.com, or set apart by styles.
  regions.push(...privateBoxes(pieces, ({ node, gap }) => [gap, node.data.replace(/\s/g, " ")]));
  regions.push(
    ...privateBoxes(
      pieces.filter(({ node, gap }) => gap === CELL_GAP || node.data.trim()),
      ({ node, gap }) => [gap === CELL_GAP ? gap : " ", node.data.replace(/\s/g, " ")],
    ),
  );
  const viewport = viewportRect();
  return regions.map(rectOf).filter((region) => !isEmpty(intersection(region, viewport)));
}

/** Return the regions once blurred on this site. If one is missing from its page, mask the whole viewport. */
export function blurredRegions(blurs: BlurredPart[] = []): Rect[] {
  return blurs.flatMap(({ selector, page }) => {
    const found = CSS.supports(`selector(:is(${selector}))`) ? [...document.querySelectorAll(selector)] : [];
    if (found.length > 0) return found.map((each) => rectOf(each.getBoundingClientRect()));
    return IS_TOP && matchesPattern(page, location.href) ? [viewportRect()] : [];
  });
}

function holdsPrivate(field: Element, scope: MaskScope): boolean {
  if (containsMasked(field)) return true;
  if (field instanceof HTMLSelectElement) {
    const shown = field.multiple || field.size > 1 ? field.options : field.selectedOptions;
    return Array.from(shown).some(
      (option) => rules.labelsOnly || scope === "all" || privateSpansIn(option.label).length > 0,
    );
  }
  const value = rawValueOf(field);
  const shown = value || field.getAttribute(value === undefined ? "value" : "placeholder") || "";
  const isAllMasked = value
    ? rules.labelsOnly ||
      scope === "all" ||
      isSecret(field) ||
      isContactField(field) ||
      mayBecomePrivate(field, value) ||
      maskValue(value) !== value
    : false;
  return isAllMasked || privateSpansIn(shown).length > 0;
}

/** Whether an element draws a picture, or text that a stylesheet generates. */
function drawsContent(element: Element, tag: string): boolean {
  const box = element.getBoundingClientRect();
  if (box.bottom < 0 || box.top > innerHeight) return false;
  const isPicture = PICTURES.has(tag) || getComputedStyle(element).backgroundImage.includes("url(");
  if (isPicture && Math.min(box.width, box.height) >= PICTURE_PX && !element.textContent.trim()) return true;
  return ["::before", "::after"].some((part) =>
    /^".*[\p{L}\p{N}]{3}/u.test(getComputedStyle(element, part).content),
  );
}

function privateBoxes(
  pieces: TextPiece[],
  textFor: (piece: TextPiece) => [before: string, text: string],
): DOMRect[] {
  let whole = "";
  const starts = pieces.map((piece) => {
    const [before, text] = textFor(piece);
    whole += before + text;
    return whole.length - text.length;
  });
  let first = 0;
  return privateSpansIn(whole).flatMap(([start, end]) => {
    while ((starts[first + 1] ?? end) <= start) first += 1;
    const boxes: DOMRect[] = [];
    for (let index = first; (starts[index] ?? end) < end; index++) {
      const [piece, offset = 0] = [pieces[index], starts[index]];
      if (piece)
        boxes.push(
          ...boxesOf(piece.node, Math.max(start - offset, 0), Math.min(end - offset, piece.node.length)),
        );
    }
    return boxes;
  });
}

function boxesOf(node: Text, from: number, to: number): DOMRect[] {
  if (from >= to) return [];
  const range = new Range();
  range.setStart(node, from);
  range.setEnd(node, to);
  return [...range.getClientRects()];
}
