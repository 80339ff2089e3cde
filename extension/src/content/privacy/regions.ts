/** The parts of the viewport that a screenshot must not show. */
import { intersection, isEmpty, type Rect, rectOf } from "../../shared/geometry";
import { viewportRect } from "../page/boxes";
import { rawValueOf } from "../page/states";
import { drawnChildren, isInline, isRendered } from "../page/tree";
import { isSecret, spansIn } from "./secrets";

export function privateRegions(): Rect[] {
  const regions: DOMRect[] = [];
  // Text that reads as one line may be many nodes, as a card's number in four spans is.
  let run: Text[] = [];

  const endRun = () => {
    if (run.length > 0) regions.push(...privateBoxes(run));
    run = [];
  };
  const visit = (element: Element) => {
    const tag = element.localName;
    if (!isRendered(element, tag)) return;
    if (tag === "input" || tag === "textarea" || tag === "select") {
      if (showsSomethingPrivate(element)) regions.push(element.getBoundingClientRect());
      return;
    }
    const breaks = !isInline(element);
    if (breaks) endRun();
    for (const node of drawnChildren(element)) {
      if (node instanceof Text) run.push(node);
      else if (node instanceof Element) visit(node);
    }
    if (breaks) endRun();
  };

  if (document.documentElement) visit(document.documentElement);
  const viewport = viewportRect();
  return regions.map(rectOf).filter((region) => !isEmpty(intersection(region, viewport)));
}

function showsSomethingPrivate(field: Element): boolean {
  if (field instanceof HTMLSelectElement) {
    const shown = field.multiple || field.size > 1 ? field.options : field.selectedOptions;
    return Array.from(shown).some((option) => spansIn(option.label).length > 0);
  }
  const value = rawValueOf(field) ?? field.getAttribute("value") ?? "";
  return value !== "" && (isSecret(field) || spansIn(value).length > 0);
}

function privateBoxes(run: Text[]): DOMRect[] {
  const spans = spansIn(run.map((node) => node.data).join(""));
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
