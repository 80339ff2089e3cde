/** Waits until a control is visible, stable, enabled and uncovered, and says where to press it. */
import { isEmpty, type Point, type Rect, rectOf } from "../../shared/geometry";
import { sleep, within } from "../../shared/timing";
import { boxOf, clipped, isShown, measureViewport } from "../page/boxes";
import type { Found } from "../page/facts";
import type { Survey } from "../page/scan";
import { elementAt, holds, lineageOf, OVERLAY_TAG } from "../page/tree";
import { withheld } from "./refusals";

const PATIENCE_MS = 1000;
// A page sets its controls up as it loads, but one slow picture must not hold up the run.
const LOADING_MS = 2000;
// A hidden tab draws no frames.
const FRAME_MS = 100;
// As shares of its width and height, from the middle outwards.
const SPOTS: Point[] = [0.5, 0.25, 0.75, 0.04, 0.96].flatMap((x) =>
  [0.5, 0.2, 0.8].map((y): Point => [x, y]),
);

export interface Aim {
  point: Point;
  /** The innermost element there, which is what a real pointer's events go to. */
  hit: Element;
}

export const nextFrame = (): Promise<unknown> => within(FRAME_MS, new Promise(requestAnimationFrame));

export async function hasLoaded(): Promise<void> {
  if (document.readyState === "complete") return;
  await within(LOADING_MS, new Promise((resolve) => addEventListener("load", resolve, { once: true })));
  await sleep(0);
}

/** `find` gives the control as the page has it by then. */
export async function awaitReady(find: () => [Found, Survey], grip?: Point): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let before = ""; ; await nextFrame()) {
    const [found, survey] = find();
    const [aim, place] = [aimAt(found, survey, grip), String(boxOf(found.face))];
    if (typeof aim !== "string" && place === before) return;
    if (performance.now() > deadline) throw withheld(typeof aim === "string" ? aim : "It keeps moving.");
    if (typeof aim === "string" || !(before || isWhole(found.face)))
      found.face.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    before = place;
  }
}

/** Or why it cannot be used. */
export function aimAt(found: Found, survey: Survey, grip?: Point): Aim | string {
  const { element, face } = found;
  measureViewport();
  if (!isShown(face, boxOf(face))) return "It is hidden.";
  if (element.matches(":disabled") || element.closest("[aria-disabled=true], [inert]"))
    return "It is switched off.";
  // The middle of a link that wraps may lie between its lines.
  const boxes = [boxOf(face), ...Array.from(face.getClientRects(), rectOf).slice(0, 1)];
  for (const box of boxes.map((each) => clipped(face, each)).filter((each) => !isEmpty(each))) {
    for (const point of [...(grip ? [grip] : []), ...SPOTS].map((spot) => pointIn(box, spot))) {
      const hit = beneathOverlay(point);
      if (hit && reaches(found, hit, survey)) return { point, hit };
    }
  }
  return "Something covers it.";
}

export function beneathOverlay(point: Point): Element | undefined {
  const top = elementAt(...point);
  if (top?.localName !== OVERLAY_TAG) return top ?? undefined;
  return document.elementsFromPoint(...point).find((each) => each.localName !== OVERLAY_TAG);
}

/** The middle of a row may be its Delete button. */
function reaches({ element, face, facts }: Found, hit: Element, { found }: Survey): boolean {
  if (hit.closest("label")?.control === element) return true;
  if (!holds(face, hit)) return hit.shadowRoot !== null && holds(hit, face) && hit.localName.includes("-");
  const lineage = [...lineageOf(hit)];
  const between = lineage.slice(0, lineage.indexOf(face)).map((each) => found.get(each));
  return between.every(
    (each) => !each?.isControl || each.element === element || each.facts.name === facts.name,
  );
}

function isWhole(face: Element): boolean {
  const box = boxOf(face);
  const seen = clipped(face, box);
  return seen[2] >= Math.min(box[2], innerWidth / 2) - 1 && seen[3] >= Math.min(box[3], innerHeight / 2) - 1;
}

const pointIn = ([x, y, width, height]: Rect, spot: Point): Point => [
  x + width * spot[0],
  y + height * spot[1],
];
