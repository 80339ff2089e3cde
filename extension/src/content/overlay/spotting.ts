/** Finds the highlighted control in this document or in its frames. */
import { intersection, placed } from "../../shared/geometry";
import { boxOf, clipped, isOccluded, placementOf } from "../page/boxes";
import { type Spot, spotIn } from "../page/frames";
import type { Survey } from "../page/scan";

export class Spotter {
  private known?: { ref: string; face: Element };
  /** The step whose control has been scrolled into view. After that, the scrolling is the person's. */
  private revealed?: number;

  find(survey: Survey, ref: string, step: number): Spot | undefined {
    if (this.known?.ref !== ref) {
      const found = [...survey.found.values()].find(({ facts }) => facts.ref === ref);
      this.known = found && { ref, face: found.face };
    }
    if (!this.known) return inFrames(survey, ref);
    const { face } = this.known;
    if (!face.checkVisibility({ visibilityProperty: true })) return undefined;
    if (this.revealed !== step) {
      this.revealed = step;
      reveal(face);
    }
    const box = boxOf(face);
    return { ref, box, seen: clipped(face, box) };
  }
}

function inFrames(survey: Survey, ref: string): Spot | undefined {
  for (const frame of survey.frames) {
    const spot = spotIn(frame);
    if (spot?.ref !== ref) continue;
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
  // A frame cannot tell whether it is in view itself.
  if (isWhole && !isOccluded(face, seen)) {
    if (window !== top) face.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return;
  }
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
  face.scrollIntoView({ block: "center", inline: "nearest", behavior });
}
