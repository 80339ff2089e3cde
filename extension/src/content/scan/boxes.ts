/** Measures where an element is drawn, in the viewport's CSS pixels. */
import {
  boundingRect,
  centre,
  type FrameTransform,
  intersection,
  isEmpty,
  type Rect,
  rectOf,
} from "../../shared/geometry";
import { containsDeep, elementAt, OVERLAY_TAG, selfAndAncestors } from "./tree";

// Apps hide a native control by shrinking it to a pixel or two.
const TINY_PX = 4;

// The viewport is cached, since asking the window is slow enough to matter for thousands of controls.
let viewport: Rect = [0, 0, 0, 0];

export function measureViewport(): void {
  viewport = [0, 0, innerWidth, innerHeight];
}

export const viewportRect = (): Rect => viewport;

export function boxOf(element: Element): Rect {
  const box = rectOf(element.getBoundingClientRect());
  if (!isEmpty(box)) return box;
  // A link around a floated image has no size of its own.
  const parts = Array.from(element.children, (child) => rectOf(child.getBoundingClientRect()));
  return parts
    .filter((part) => !isEmpty(part))
    .reduce((all, part) => (isEmpty(all) ? part : boundingRect(all, part)), box);
}

export function isShown(element: Element, box: Rect): boolean {
  if (isEmpty(box) || box[0] + box[2] < -2 * viewport[2] - 2000) return false;
  // A transparent input often lies over the drawing that stands in for it.
  const opacityProperty = element.localName !== "input";
  return element.checkVisibility({ visibilityProperty: true, opacityProperty });
}

export function isHiddenAway(field: Element): boolean {
  const box = rectOf(field.getBoundingClientRect());
  return box[2] < TINY_PX || box[3] < TINY_PX || !isShown(field, box);
}

/** Return the code editor or terminal that draws its own text and takes keys through this hidden textarea. */
export function editorAround(field: Element): Element | undefined {
  if (field.localName !== "textarea") return undefined;
  const [, parent, ...outer] = [...selfAndAncestors(field)].slice(0, 4);
  if (!parent || !(isHiddenAway(field) || parent.getBoundingClientRect().height < TINY_PX)) return undefined;
  return [parent, ...outer].find(
    (each) =>
      each !== document.body &&
      each !== document.documentElement &&
      each.getBoundingClientRect().height > 3 * TINY_PX,
  );
}

/** Whether something else would receive a click on the element's visible part. */
export function isOccluded(element: Element, inView: Rect): boolean {
  const [x, y] = centre(inView);
  const reaches = (hit: Element | null) =>
    hit !== null &&
    (hit.localName === OVERLAY_TAG || containsDeep(element, hit) || labelFor(hit) === element);
  if (reaches(elementAt(x, y))) return false;
  // The middle of a link that wraps may lie between its lines.
  const [line] = element.getClientRects();
  return !(line && reaches(elementAt(...centre(rectOf(line)))));
}

/** Clip a box by the viewport and the element's scrolling containers. */
export function visiblePart(element: Element, box: Rect): Rect {
  let seen = intersection(box, viewportRect());
  let position = "static";
  for (const each of selfAndAncestors(element)) {
    if (each === document.body || each === document.documentElement) break;
    const style = getComputedStyle(each);
    const anchors = style.transform !== "none" || (position === "absolute" && style.position !== "static");
    if ((position === "fixed" || position === "absolute") && !anchors) continue;
    if (each !== element && style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) {
      seen = intersection(seen, rectOf(each.getBoundingClientRect()));
    }
    if (each.matches(":modal, :popover-open")) break;
    position = style.position;
  }
  return seen;
}

export function frameTransformOf(frame: HTMLElement): FrameTransform {
  const [x, y, width, height] = rectOf(frame.getBoundingClientRect());
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  // offsetWidth is rounded, so a difference of under a pixel is no scaling.
  const ratio = (drawn: number, laidOut: number) => (Math.abs(drawn - laidOut) < 1 ? 1 : drawn / laidOut);
  const [scaleX, scaleY] = [ratio(width, frame.offsetWidth), ratio(height, frame.offsetHeight)];
  return {
    origin: [
      x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scaleX,
      y + (frame.clientTop + Number.parseFloat(paddingTop)) * scaleY,
    ],
    scale: [scaleX, scaleY],
    clip: visiblePart(frame, [x, y, width, height]),
  };
}

const labelFor = (element: Element) => element.closest("label")?.control;

export function isFullyInView(rendered: Element): boolean {
  const box = boxOf(rendered);
  const seen = visiblePart(rendered, box);
  return seen[2] >= Math.min(box[2], innerWidth / 2) - 1 && seen[3] >= Math.min(box[3], innerHeight / 2) - 1;
}
