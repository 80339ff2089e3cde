/** Finds a highlighted control in this document or in its frames. */
import { intersection, isEmpty, placed } from "../../shared/geometry";
import type { StepView } from "../../shared/protocol";
import { boxOf, clipped, isOccluded, measureViewport, placementOf } from "../page/boxes";
import { IS_TOP, type Spot, spotsIn } from "../page/frames";
import { isTextField } from "../page/roles";
import type { Survey } from "../page/scan";

export class Spotter {
  private known?: { ref: string; face: Element; words: string };
  /** The occasion on which a control was scrolled into view. After that, the scrolling is the person's. */
  private revealed?: string;
  private searched?: number;

  /** `mayBeCovered` is for a place to drop something, which has other things on it. */
  constructor(private readonly mayBeCovered = false) {}

  /** The server has had another look. */
  forget(): void {
    this.known = undefined;
  }

  find(survey: Survey, ref: string, revealFor?: string): Spot | undefined {
    if (this.known?.ref !== ref) {
      const found = [...survey.found.values()].find(({ facts }) => facts.ref === ref);
      this.known = found && { ref, face: found.face, words: wordsOf(found.face) };
    }
    if (!this.known) return inFrames(survey, ref);
    const { face, words } = this.known;
    // A virtual list gives the same element to another row as it scrolls.
    if (!face.checkVisibility({ visibilityProperty: true }) || (words && words !== wordsOf(face)))
      return undefined;
    measureViewport();
    if (revealFor !== undefined && this.revealed !== revealFor) {
      this.revealed = revealFor;
      reveal(face);
    }
    const box = boxOf(face);
    const seen = clipped(face, box);
    const isCovered = !this.mayBeCovered && !isEmpty(seen) && isOccluded(face, seen);
    return isCovered ? undefined : { ref, box, seen };
  }

  /** Scrolls to where a missing control was recorded, once. */
  search({ look_in, number }: StepView): void {
    if (!look_in || this.searched === number || !CSS.supports(`selector(${look_in.selector})`)) return;
    const list = document.querySelector(look_in.selector);
    if (!list) return;
    this.searched = number;
    list.scrollTo({ left: look_in.scroll[0], top: look_in.scroll[1], behavior: "instant" });
  }
}

function wordsOf(element: Element): string {
  if (isTextField(element) || element.matches("select, textarea") || element.querySelector("textarea"))
    return "";
  return (element.closest("tr, [role=row]")?.firstElementChild?.textContent ?? "") + element.textContent;
}

export function inFrames(survey: Survey, ref: string): Spot | undefined {
  for (const frame of survey.frames) {
    const spot = spotsIn(frame).find((each) => each?.ref === ref);
    if (!spot) continue;
    const placement = placementOf(frame);
    return {
      ref,
      box: placed(spot.box, placement),
      seen: intersection(placed(spot.seen, placement), placement.clip),
    };
  }
  return undefined;
}

function reveal(face: Element): void {
  const box = boxOf(face);
  const seen = clipped(face, box);
  const isWhole =
    seen[2] >= Math.min(box[2], innerWidth / 2) - 1 && seen[3] >= Math.min(box[3], innerHeight / 2) - 1;
  if (isWhole && !isOccluded(face, seen)) {
    // A frame cannot tell whether it is in view itself.
    if (!IS_TOP) face.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return;
  }
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
  face.scrollIntoView({ block: "center", inline: "nearest", behavior });
}
