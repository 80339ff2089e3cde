/** Captures a hover as a step if it revealed the control that is used next. */
import { contains, inflate, intersection, isEmpty } from "../../shared/geometry";
import { boxOf, isShown } from "../scan/boxes";
import type { ElementScan } from "../scan/element-scan";
import { plainName } from "../scan/names";
import { refOf } from "../scan/refs";
import { isDialogRole, roleOf } from "../scan/roles";
import { containsDeep, nthOfType, selfAndAncestors, sourceOf } from "../scan/tree";
import { intendedElement, isSmall } from "./pointer-targets";
import type { ActionBuffer, Watcher } from "./watcher";

const MAX_CROSSED = 30;
// How far a menu may be from what opens it.
const MENU_DISTANCE_PX = 16;
const ROW = "tr, li, [role=row], [role=listitem]";

/** Captures hovers in a recording. */
export class HoverCapture implements ActionBuffer {
  /** The elements that the pointer has crossed since the last action. */
  private crossed: Element[] = [];
  private since?: object;
  private row?: { element: Element; shown: Set<Element> };

  constructor(private readonly watcher: Watcher) {
    watcher.on("pointerover", (event) => this.onOver(event));
  }

  /** Whether the pointer holds a menu open. That is no result of the last action, so no screen is reported. */
  isBusy(): boolean {
    const before = this.watcher.reported?.scan.elements;
    if (!before || this.since !== this.watcher.last) return false;
    const newControls = [...this.watcher.read().scan.elements.values()].filter(
      ({ element, isControl }) => isControl && !before.has(element),
    );
    return newControls.slice(0, MAX_CROSSED).some(({ element }) => this.openersOf(element).length > 0);
  }

  finish(_: boolean, next?: Element): void {
    const { watcher } = this;
    const before = watcher.reported;
    if (!next) return;
    const crossed = before && this.since === watcher.last ? this.openersOf(next) : [];
    const row = crossed.length === 0 && rowThatShows(next, watcher.last?.element);
    const openers = row ? [row] : crossed.length > 0 ? crossed : submenuTitlesOf(next, watcher.last?.element);
    for (const [depth, opener] of openers.entries()) {
      watcher.report("hover", watcher.snapshotOf((depth === 0 && before) || watcher.read(), opener));
    }
  }

  private onOver(event: PointerEvent): void {
    const source = sourceOf(event);
    if (!event.isTrusted || !source) return;
    if (this.since !== this.watcher.last) [this.crossed, this.since] = [[], this.watcher.last];
    const { element, isControl } = intendedElement(source);
    if (isControl || element.childElementCount === 0)
      this.crossed = [...this.crossed.slice(-MAX_CROSSED), element];
    const row = source.closest(ROW);
    if (row && row !== this.row?.element && isSmall(row)) {
      // This runs before the page's own listener, which may add to the row.
      const shown = [...row.querySelectorAll("*")].filter((each) =>
        each.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
      );
      this.row = { element: row, shown: new Set(shown) };
    }
  }

  /** Return the elements whose hover revealed a control, outermost first. Empty if it was already visible. */
  private openersOf(control: Element, depth = 0): Element[] {
    const { reported, last, changes } = this.watcher;
    if (!reported || reported.scan.elements.has(control) || depth > 5) return [];
    const menu = [...selfAndAncestors(control)].find((each) =>
      /absolute|fixed/.test(getComputedStyle(each).position),
    );
    if (
      menu &&
      !isDialogRole(roleOf(menu)) &&
      ![...menu.querySelectorAll("*")].some((each) => reported.scan.elements.has(each))
    ) {
      const area = inflate(boxOf(menu), MENU_DISTANCE_PX);
      const opens = (each: Element) =>
        !containsDeep(menu, each) &&
        each !== last?.element &&
        isSmall(each) &&
        !isEmpty(intersection(area, boxOf(each)));
      const opener = this.crossed.findLast(opens);
      const isHeld = depth > 0 || menu.matches(":hover") || opener?.matches(":hover");
      if (opener && isHeld) return [...this.openersOf(opener, depth + 1), opener];
    }
    const { row } = this;
    if (
      depth > 0 ||
      !row?.element.matches(":hover") ||
      row.element === control ||
      !containsDeep(row.element, control)
    )
      return [];
    const isRevealed = !row.shown.has(control) || changes.mutations === reported.mutations;
    if (!(isRevealed && intendedElement(control).isControl)) return [];
    // A list item that only wraps the button appears with it, so it cannot be hovered first.
    const onlyWraps = plainName(row.element) === plainName(control);
    return [(onlyWraps && nearestIn(reported.scan, control)) || row.element];
  }
}

/**
 * Return the titles of the submenus that a control is in and that no click has opened, outermost first.
 *
 * This needs no earlier screen, which shows the menu open if the pointer was on it as the page loaded.
 */
function submenuTitlesOf(control: Element, lastUsed: Element | undefined): Element[] {
  const menus = [...selfAndAncestors(control)].filter(
    (each) => each.parentElement?.matches("li:hover") && getComputedStyle(each).position === "absolute",
  );
  return menus.reverse().flatMap((menu) => {
    const title = menu.previousElementSibling;
    const isClicked = lastUsed && menu.parentElement?.contains(lastUsed);
    const hasItems = menu.querySelectorAll("a, button, [role=menuitem]").length > 1;
    return title && hasItems && !isClicked && intendedElement(title).isControl ? [title] : [];
  });
}

/** Return a control's row if it has the pointer, and the neighbouring row hides its own such control. */
function rowThatShows(control: Element, lastUsed: Element | undefined): Element | undefined {
  const row = control.closest("tr, [role=row]");
  if (!row?.matches(":hover") || row === control || (lastUsed && row.contains(lastUsed))) return undefined;
  const steps = [...selfAndAncestors(control)].filter((each) => each !== row && row.contains(each));
  const path = steps.map((each) => `${CSS.escape(each.localName)}:nth-of-type(${nthOfType(each)})`).reverse();
  const neighbours = [row.previousElementSibling, row.nextElementSibling].filter((each) =>
    each?.checkVisibility(),
  );
  const twins = neighbours.flatMap((each) => each?.querySelector(`:scope > ${path.join(" > ")}`) ?? []);
  const isHidden = (twin: Element) => !isShown(twin, boxOf(twin));
  return twins.length > 0 && twins.every(isHidden) && !isHidden(control) ? row : undefined;
}

/** Return the scanned control that shares the closest ancestor with this one. */
function nearestIn({ elements }: ElementScan, control: Element): Element | undefined {
  const earlier = [...elements.values()].filter(({ isControl }) => isControl).map(({ element }) => element);
  const buffers = [...selfAndAncestors(control)].filter(isSmall);
  return buffers.flatMap((holder) => earlier.filter((each) => containsDeep(holder, each)))[0];
}

/** Report the hover that a run's step asks for. */
export function watchHovering(watcher: Watcher): void {
  let reportedFor: string | undefined;
  watcher.on("pointermove", (event) => {
    const { action, highlight, area, number } = watcher.view?.step ?? {};
    const source = action === "hover" && event.isTrusted && sourceOf(event);
    const isInArea = area && contains(area, [event.pageX, event.pageY]);
    const isMeant = (each: Element) => (isInArea ? each.matches(ROW) : refOf(each) === highlight);
    const opener = source && [...selfAndAncestors(source)].find(isMeant);
    if (source && !opener) reportedFor = undefined;
    if (!opener || reportedFor === `${number}`) return;
    reportedFor = `${number}`;
    watcher.report("hover", watcher.beginAction(opener, undefined, true));
  });
  // A menu opens under the pointer by CSS alone, with no mutation. The runner's pointer comes after its click.
  watcher.on("pointerover", () => {
    const { step, pilot } = watcher.view ?? {};
    if (step?.phase === "lost" || (step?.phase === "checking" && pilot?.status === "working"))
      watcher.changes.markChanged();
  });
}
