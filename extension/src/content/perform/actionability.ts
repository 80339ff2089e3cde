/** Waits until a control is visible, stable, enabled and uncovered, and finds the point to press. */
import { isEmpty, type Point, type Rect, rectOf } from "../../shared/geometry";
import type { Template } from "../../shared/sentences";
import { sleep, withTimeout } from "../../shared/timing";
import { boxOf, isFullyInView, isShown, measureViewport, visiblePart } from "../scan/boxes";
import type { ElementScan } from "../scan/element-scan";
import type { ScannedElement } from "../scan/facts";
import { containsDeep, elementAt, OVERLAY_TAG, selfAndAncestors } from "../scan/tree";
import { withheld } from "./errors";

const TIMEOUT_MS = 1000;
// A page sets its controls up as it loads, but one slow picture must not hold up the run.
const LOADING_MS = 2000;
// A hidden tab draws no frames.
const FRAME_MS = 100;
// The points to try, as fractions of a control's width and height, from the middle outwards.
const PROBE_POINTS: Point[] = [0.5, 0.25, 0.75, 0.04, 0.96].flatMap((x) =>
  [0.5, 0.2, 0.8].map((y): Point => [x, y]),
);

export interface HitTarget {
  point: Point;
  /** The innermost element at the point, which is what a real pointer's events go to. */
  hit: Element;
}

export const nextFrame = (): Promise<unknown> => withTimeout(FRAME_MS, new Promise(requestAnimationFrame));

export async function waitForLoad(): Promise<void> {
  if (document.readyState === "complete") return;
  await withTimeout(LOADING_MS, new Promise((resolve) => addEventListener("load", resolve, { once: true })));
  await sleep(0);
}

/** Scroll to a control and wait until it can be used, or throw. `find` looks the control up on each try. */
export async function waitUntilActionable(
  find: () => [ScannedElement, ElementScan],
  grip?: Point,
): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  for (let before = ""; ; await nextFrame()) {
    const [found, scan] = find();
    const [target, place] = [findHitTarget(found, scan, grip), String(boxOf(found.rendered))];
    if (typeof target !== "string" && place === before) return;
    if (performance.now() > deadline)
      throw withheld(typeof target === "string" ? target : "It keeps moving.");
    if (typeof target === "string" || !(before || isFullyInView(found.rendered)))
      found.rendered.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    before = place;
  }
}

/** Return where to press a control, or the reason why it cannot be used. */
export function findHitTarget(found: ScannedElement, scan: ElementScan, grip?: Point): HitTarget | Template {
  const { element, rendered } = found;
  measureViewport();
  if (!isShown(rendered, boxOf(rendered))) return "It is hidden.";
  if (element.matches(":disabled") || element.closest("[aria-disabled=true], [inert]"))
    return "It is switched off.";
  // The middle of a link that wraps may lie between its lines.
  const boxes = [boxOf(rendered), ...Array.from(rendered.getClientRects(), rectOf).slice(0, 1)];
  for (const box of boxes.map((each) => visiblePart(rendered, each)).filter((each) => !isEmpty(each))) {
    for (const point of [...(grip ? [grip] : []), ...PROBE_POINTS].map((fraction) =>
      pointIn(box, fraction),
    )) {
      const hit = elementUnderOverlay(point);
      if (hit && hitsControl(found, hit, scan)) return { point, hit };
    }
  }
  return "Something covers it.";
}

export function elementUnderOverlay(point: Point): Element | undefined {
  const top = elementAt(...point);
  if (top?.localName !== OVERLAY_TAG) return top ?? undefined;
  return document.elementsFromPoint(...point).find((each) => each.localName !== OVERLAY_TAG);
}

/** Whether a press on `hit` reaches the control and no other: the middle of a row may be its Delete button. */
function hitsControl(
  { element, rendered, facts }: ScannedElement,
  hit: Element,
  { elements }: ElementScan,
): boolean {
  if (hit.closest("label")?.control === element) return true;
  if (!containsDeep(rendered, hit))
    return hit.shadowRoot !== null && containsDeep(hit, rendered) && hit.localName.includes("-");
  const ancestors = [...selfAndAncestors(hit)];
  const between = ancestors.slice(0, ancestors.indexOf(rendered)).map((each) => elements.get(each));
  return between.every(
    (each) => !each?.isControl || each.element === element || each.facts.name === facts.name,
  );
}

const pointIn = ([x, y, width, height]: Rect, fraction: Point): Point => [
  x + width * fraction[0],
  y + height * fraction[1],
];
