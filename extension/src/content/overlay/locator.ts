/** Finds a highlighted control in this document or in its frames. */
import { intersection, isEmpty, mapRect } from "../../shared/geometry";
import type { StepView } from "../../shared/protocol";
import {
  boxOf,
  frameTransformOf,
  isFullyInView,
  isOccluded,
  measureViewport,
  visiblePart,
} from "../scan/boxes";
import type { ElementScan } from "../scan/element-scan";
import { type ControlPosition, IS_TOP, positionsIn } from "../scan/frames";
import { isTextField } from "../scan/roles";

export class ControlLocator {
  private cached?: { ref: string; rendered: Element; words: string };
  /** The key for which a control was last scrolled into view. After that, scrolling is left to the person. */
  private scrolledFor?: string;
  private scrolledStep?: number;

  /** `mayBeCovered` is for a drop zone, which has other things on it. */
  constructor(private readonly mayBeCovered = false) {}

  /** Forget the cached element, since the server has sent a new view. */
  reset(): void {
    this.cached = undefined;
  }

  find(scan: ElementScan, ref: string, scrollKey?: string): ControlPosition | undefined {
    if (this.cached?.ref !== ref) {
      const found = scan.byRef(ref);
      this.cached = found && { ref, rendered: found.rendered, words: identifyingText(found.rendered) };
    }
    if (!this.cached) return findInFrames(scan, ref);
    const { rendered, words } = this.cached;
    // A virtual list gives the same element to another row as it scrolls.
    if (
      !rendered.checkVisibility({ visibilityProperty: true }) ||
      (words && words !== identifyingText(rendered))
    )
      return undefined;
    measureViewport();
    if (scrollKey !== undefined && this.scrolledFor !== scrollKey) {
      this.scrolledFor = scrollKey;
      scrollToControl(rendered);
    }
    const box = boxOf(rendered);
    const seen = visiblePart(rendered, box);
    const isCovered = !this.mayBeCovered && !isEmpty(seen) && isOccluded(rendered, seen);
    return isCovered ? undefined : { ref, box, seen };
  }

  /** Scroll, once for each step, to where a missing control was recorded. */
  scrollToRecorded({ look_in, number }: StepView): void {
    if (!look_in || this.scrolledStep === number || !CSS.supports(`selector(${look_in.selector})`)) return;
    const list = document.querySelector(look_in.selector);
    if (!list) return;
    this.scrolledStep = number;
    list.scrollTo({ left: look_in.scroll[0], top: look_in.scroll[1], behavior: "instant" });
  }
}

function identifyingText(element: Element): string {
  if (isTextField(element) || element.matches("select, textarea") || element.querySelector("textarea"))
    return "";
  return (element.closest("tr, [role=row]")?.firstElementChild?.textContent ?? "") + element.textContent;
}

export function findInFrames(scan: ElementScan, ref: string): ControlPosition | undefined {
  for (const frame of scan.frames) {
    const position = positionsIn(frame).find((each) => each?.ref === ref);
    if (!position) continue;
    const transform = frameTransformOf(frame);
    return {
      ref,
      box: mapRect(position.box, transform),
      seen: intersection(mapRect(position.seen, transform), transform.clip),
    };
  }
  return undefined;
}

function scrollToControl(rendered: Element): void {
  if (isFullyInView(rendered) && !isOccluded(rendered, visiblePart(rendered, boxOf(rendered)))) {
    // A frame cannot tell whether it is in view itself.
    if (!IS_TOP) rendered.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return;
  }
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
  rendered.scrollIntoView({ block: "center", inline: "nearest", behavior });
}
