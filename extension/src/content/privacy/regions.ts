/** The parts of the viewport that a screenshot must not show. */
import { intersection, isEmpty, type Rect, rectOf } from "../../shared/geometry";
import type { Span } from "../../shared/private-text";
import { viewportRect } from "../page/boxes";
import { roleOf } from "../page/roles";
import { rawValueOf } from "../page/states";
import { drawnChildren, isInline, isRendered, isSilent } from "../page/tree";
import { isSelected, rules, showsLabel } from "./rules";
import { isSecret, spansIn } from "./secrets";

const FIELDS = new Set(["input", "select", "textarea"]);
const PICTURES = new Set(["canvas", "embed", "image", "img", "object", "video"]);
// Anything smaller is an icon.
const PICTURE_PX = 24;

/** `all` masks every word and picture, `found` only what looks private. */
type Reach = "all" | "found";

export function privateRegions(): Rect[] {
  const regions: DOMRect[] = [];
  // Text that reads as one line may be many nodes, as a card's number in four spans is.
  let run: Text[] = [];

  const endRun = () => {
    if (run.length > 0) regions.push(...boxesOf(run, spansIn(run.map((node) => node.data).join(""))));
    run = [];
  };
  const visit = (element: Element, outer: Reach, inSelected: boolean) => {
    const tag = element.localName;
    const breaks = !isInline(element, tag);
    // What is hidden has no boxes anyway, but hidden words within a line would split what is read there.
    if (isSilent(tag) || (!breaks && run.length > 0 && !isRendered(element, tag))) return;
    // All within it as well, since that may overflow it.
    const selected = inSelected || isSelected(element);
    const reach = selected
      ? "all"
      : rules.labelsOnly && showsLabel(element, roleOf(element, tag))
        ? "found"
        : outer;
    const isPrivate = FIELDS.has(tag)
      ? holdsPrivate(element, reach)
      : (selected || rules.labelsOnly) && drawsContent(element, tag);
    if (isPrivate || (selected && !inSelected)) regions.push(element.getBoundingClientRect());
    if (FIELDS.has(tag)) return;
    if (breaks) endRun();
    for (const node of drawnChildren(element, tag)) {
      if (node instanceof Text && reach === "found") run.push(node);
      else if (node instanceof Element) visit(node, reach, selected);
      else if (node instanceof Text && node.data.trim()) regions.push(...boxesOf([node], [[0, node.length]]));
    }
    if (breaks) endRun();
  };

  if (document.documentElement) visit(document.documentElement, rules.labelsOnly ? "all" : "found", false);
  const viewport = viewportRect();
  return regions.map(rectOf).filter((region) => !isEmpty(intersection(region, viewport)));
}

function holdsPrivate(field: Element, reach: Reach): boolean {
  if (field instanceof HTMLSelectElement) {
    const shown = field.multiple || field.size > 1 ? field.options : field.selectedOptions;
    return Array.from(shown).some(
      (option) => rules.labelsOnly || reach === "all" || spansIn(option.label).length > 0,
    );
  }
  const value = rawValueOf(field);
  const shown = value || field.getAttribute(value === undefined ? "value" : "placeholder") || "";
  const isAllMasked = value ? rules.labelsOnly || reach === "all" || isSecret(field) : false;
  return isAllMasked || spansIn(shown).length > 0;
}

/** A picture, or words that a stylesheet puts there. */
function drawsContent(element: Element, tag: string): boolean {
  const box = element.getBoundingClientRect();
  if (box.bottom < 0 || box.top > innerHeight) return false;
  const isPicture =
    PICTURES.has(tag) ||
    (element.childElementCount === 0 && getComputedStyle(element).backgroundImage.includes("url("));
  if (isPicture && Math.min(box.width, box.height) >= PICTURE_PX && !element.textContent.trim()) return true;
  return ["::before", "::after"].some((part) =>
    /^".*[\p{L}\p{N}]{3}/u.test(getComputedStyle(element, part).content),
  );
}

function boxesOf(run: Text[], spans: Span[]): DOMRect[] {
  return spans.flatMap(([start, end]) => {
    let offset = 0;
    return run.flatMap((node) => {
      const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, node.length)];
      offset += node.length;
      if (from >= to) return [];
      const range = new Range();
      range.setStart(node, from);
      range.setEnd(node, to);
      return [...range.getClientRects()];
    });
  });
}
