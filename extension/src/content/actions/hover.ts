/** Pointing at something is a step if it showed the control that is used next. */
import { grown, intersection, isEmpty } from "../../shared/geometry";
import { boxOf } from "../page/boxes";
import { plainName } from "../page/names";
import { refOf } from "../page/refs";
import { isDialogRole, roleOf } from "../page/roles";
import type { Survey } from "../page/scan";
import { holds, lineageOf, sourceOf } from "../page/tree";
import type { Holder, Watcher } from "../watcher";
import { isSmall, subjectOf } from "./subjects";

const TRAIL_LENGTH = 30;
// How far a menu may be from what opens it.
const REACH_PX = 16;
const ROW = "tr, li, [role=row], [role=listitem]";

/** In a recording. */
export class Hover implements Holder {
  /** What the pointer has crossed since the last action. */
  private trail: Element[] = [];
  private since?: object;
  private row?: { element: Element; shown: Set<Element> };

  constructor(private readonly watcher: Watcher) {
    watcher.on("pointerover", (event) => this.onOver(event));
  }

  /** A menu that the pointer holds open is no result of the last action, and may never be used. */
  isBusy(): boolean {
    const before = this.watcher.reported?.survey.found;
    if (!before || this.since !== this.watcher.last) return false;
    const arrivals = [...this.watcher.read().survey.found.values()].filter(
      ({ element, isControl }) => isControl && !before.has(element),
    );
    return arrivals.slice(0, TRAIL_LENGTH).some(({ element }) => this.openersOf(element).length > 0);
  }

  finish(_: boolean, next?: Element): void {
    const { watcher } = this;
    const before = watcher.reported;
    if (!next || !before || this.since !== watcher.last) return;
    for (const [depth, opener] of this.openersOf(next).entries()) {
      watcher.report("hover", watcher.momentOf(depth === 0 ? before : watcher.read(), opener));
    }
  }

  private onOver(event: PointerEvent): void {
    const source = sourceOf(event);
    if (!event.isTrusted || !source) return;
    if (this.since !== this.watcher.last) [this.trail, this.since] = [[], this.watcher.last];
    const { element, isControl } = subjectOf(source);
    if (isControl || element.childElementCount === 0)
      this.trail = [...this.trail.slice(-TRAIL_LENGTH), element];
    const row = source.closest(ROW);
    if (row && row !== this.row?.element && isSmall(row)) {
      // This is ahead of the page's own listener, which may add to the row.
      const shown = [...row.querySelectorAll("*")].filter((each) =>
        each.checkVisibility({ visibilityProperty: true }),
      );
      this.row = { element: row, shown: new Set(shown) };
    }
  }

  /** Outermost first. None if the control was there without the pointer. */
  private openersOf(control: Element, depth = 0): Element[] {
    const { reported, last, changes } = this.watcher;
    if (!reported || reported.survey.found.has(control) || depth > 5) return [];
    const menu = [...lineageOf(control)].find((each) =>
      /absolute|fixed/.test(getComputedStyle(each).position),
    );
    if (
      menu &&
      !isDialogRole(roleOf(menu)) &&
      ![...menu.querySelectorAll("*")].some((each) => reported.survey.found.has(each))
    ) {
      const reach = grown(boxOf(menu), REACH_PX);
      const opens = (each: Element) =>
        !holds(menu, each) &&
        each !== last?.element &&
        isSmall(each) &&
        !isEmpty(intersection(reach, boxOf(each)));
      const opener = this.trail.findLast(opens);
      const isHeld = depth > 0 || menu.matches(":hover") || opener?.matches(":hover");
      if (opener && isHeld) return [...this.openersOf(opener, depth + 1), opener];
    }
    const { row } = this;
    if (
      depth > 0 ||
      !row?.element.matches(":hover") ||
      row.element === control ||
      !holds(row.element, control)
    )
      return [];
    const isRevealed = !row.shown.has(control) || changes.mutations === reported.mutations;
    if (!(isRevealed && subjectOf(control).isControl)) return [];
    // An item in a list of buttons comes and goes with its button, so there is no pointing at it first.
    const onlyWraps = plainName(row.element) === plainName(control);
    return [(onlyWraps && nearestIn(reported.survey, control)) || row.element];
  }
}

/** Of the controls that were there already, the one that shares the least of the page with this one. */
function nearestIn({ found }: Survey, control: Element): Element | undefined {
  const earlier = [...found.values()].filter(({ isControl }) => isControl).map(({ element }) => element);
  const holders = [...lineageOf(control)].filter(isSmall);
  return holders.flatMap((holder) => earlier.filter((each) => holds(holder, each)))[0];
}

/** In a run. */
export function watchHovering(watcher: Watcher): void {
  let reportedFor: string | undefined;
  watcher.on("pointermove", (event) => {
    const { action, highlight, number } = watcher.view?.step ?? {};
    const source = action === "hover" && event.isTrusted && sourceOf(event);
    const opener = source && [...lineageOf(source)].find((each) => refOf(each) === highlight);
    if (source && !opener) reportedFor = undefined;
    if (!opener || reportedFor === `${number}`) return;
    reportedFor = `${number}`;
    watcher.report("hover", watcher.prepare(opener, undefined, true));
  });
  // A menu that has closed comes back with the pointer, and a stylesheet does that silently.
  watcher.on("pointerover", () => watcher.view?.step?.phase === "lost" && watcher.changes.touch());
}
