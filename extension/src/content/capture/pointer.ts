/** Captures clicks and drags. A click is reported on pointerup, since its control may be gone before `click`. */
import { contains, distance, inflate, type Point } from "../../shared/geometry";
import type { Action, ActionSnapshot } from "../../shared/messages";
import { isTextField, roleOf } from "../scan/roles";
import { OVERLAY_TAG, sourceOf } from "../scan/tree";
import { fieldSteppedBy } from "../scan/widgets";
import { destinationAt, intendedElement, isOnScrollbar, isSmall, reportsOwnChange } from "./pointer-targets";
import type { Baseline, PageReaction, TentativeActions } from "./tentative";
import type { ActionBuffer, Watcher } from "./watcher";

const DOUBLE_CLICK_MS = 500;
const CLICK_TOLERANCE_PX = 6;
// A button that is still down after this long was released outside the document.
const MAX_PRESS_MS = 20_000;

export interface PointerPress {
  element: Element;
  isControl: boolean;
  /** The press is on an arrow of a number field, and `element` is that field. */
  isOnStepper: boolean;
  snapshot: ActionSnapshot;
  point: Point;
  at: number;
  /** How many clicks in quick succession this one makes. */
  count: number;
  /** The press repeats a click on a button that reacted to the first, like "Next". */
  isRepeated: boolean;
  before: Baseline;
}

export class PointerCapture implements ActionBuffer {
  /** The last press, for the listeners that report what it did to a field. */
  latest?: PointerPress;
  /** Called for a press on a custom slider, or on a number field's arrow. */
  onSlide?: (slider: Element) => void;
  private down?: PointerPress;
  private isDragging = false;
  /** A second click, held in case a third follows. A repeated one is a double click only if the page handles it so. */
  private second?: { press: PointerPress; first?: Action; isHandled?: boolean };

  constructor(
    private readonly watcher: Watcher,
    private readonly tentative: TentativeActions,
  ) {
    watcher.on("pointerdown", (event) => this.onDown(event));
    watcher.on("pointerup", (event) => this.onUp(event));
    watcher.on("dblclick", (event) => this.onDouble(event));
    watcher.on("contextmenu", (event) => this.onMenu(event));
    // Native drag and drop cancels the pointer events.
    watcher.on("dragstart", ({ isTrusted }) => {
      this.isDragging = isTrusted;
    });
    watcher.on("pointercancel", () => this.isDragging || this.release());
    watcher.on("dragend", () => this.release());
    watcher.on("drop", (event) => {
      const press = this.release();
      if (press && event.isTrusted) this.drag(press, event);
    });
  }

  isBusy(): boolean {
    return this.down !== undefined && performance.now() - this.down.at < MAX_PRESS_MS;
  }

  finish(leaving: boolean): void {
    this.beforeScreen();
    const press = leaving && this.release();
    if (press) this.watcher.report("click", press.snapshot);
  }

  beforeScreen(): void {
    const { second } = this;
    this.second = undefined;
    if (second?.press.isRepeated && !second.isHandled) this.reportClick("click", second.press);
    else if (second) this.reportClick("double_click", second.press, second.first);
  }

  /** Note whether the page handles the double click, as a tab that one click opens may do. */
  private onDouble(event: MouseEvent): void {
    const [{ second }, { changes }] = [this, this.watcher];
    if (!(second && event.isTrusted)) return;
    changes.flushMutations();
    const before = changes.mutations;
    setTimeout(() => {
      changes.flushMutations();
      second.isHandled = event.defaultPrevented || changes.mutations !== before;
    });
  }

  private release(): PointerPress | undefined {
    const { down } = this;
    [this.down, this.isDragging] = [undefined, false];
    return down;
  }

  private onDown(event: PointerEvent): void {
    const source = sourceOf(event);
    if (!event.isTrusted || !event.isPrimary || !source || source.localName === OVERLAY_TAG) return;
    this.release();
    if (isOnScrollbar(event, source)) return;
    const { watcher, latest } = this;
    const { element, isControl } = intendedElement(source, watcher.scan);
    const [point, at] = [[event.clientX, event.clientY] as Point, performance.now()];
    const repeats =
      latest && at - latest.at < DOUBLE_CLICK_MS && distance(point, latest.point) < CLICK_TOLERANCE_PX;
    const count = repeats && latest.element === element ? latest.count + 1 : 1;
    const isRepeated =
      count > 1 &&
      latest?.before.mutations !== watcher.changes.mutations &&
      /^(button|link)$/.test(roleOf(element) ?? "");
    if (count === 3 && this.second) {
      const { press } = this.second;
      this.second = undefined;
      this.reportClick("click", press);
    }
    const isPage = !isControl && (element === document.body || element === document.documentElement);
    // Reuse the first click's snapshot: a scan and a screenshot could delay the second until it counts as a first.
    const first =
      count === 2 &&
      !(isRepeated && watcher.scansQuickly) &&
      watcher.last?.action.snapshot === latest?.snapshot
        ? latest?.snapshot
        : undefined;
    const snapshot = first ?? watcher.beginAction(isPage ? undefined : element, point);
    const before = this.tentative.before();
    const isOnStepper = fieldSteppedBy(source) !== undefined;
    this.latest = { element, isControl, isOnStepper, snapshot, point, at, count, isRepeated, before };
    // A drop-down's list swallows the button's release.
    if (event.button <= 1 && element.localName !== "select") this.down = this.latest;
  }

  private onUp(event: PointerEvent): void {
    const press = event.isTrusted && this.release();
    if (!press || press.element.matches(":disabled")) return;
    const { element, isControl, snapshot, point } = press;
    const end: Point = [event.clientX, event.clientY];
    const box = isControl && isSmall(element) ? snapshot.target?.dom?.rect_px : undefined;
    const hasStayed = distance(point, end) <= CLICK_TOLERANCE_PX || (box && contains(inflate(box, 2), end));
    const isOption = element instanceof HTMLOptionElement;
    if (element.role === "slider" || press.isOnStepper) {
      this.onSlide?.(element);
    } else if (!hasStayed) {
      const isSelecting = isTextField(element) || (!isControl && !getSelection()?.isCollapsed);
      if (!isSelecting && !reportsOwnChange(element)) this.drag(press, event);
    } else if (press.count === 2 && !isTextField(element) && (isOption || !reportsOwnChange(element))) {
      const { last } = this.watcher;
      const isFirst = last && (last.element === element || (isOption && last.action.type === "select"));
      this.second = { press, first: isFirst ? last.action : undefined };
      this.watcher.changes.scheduleSettle();
    } else if (!reportsOwnChange(element)) {
      this.reportClick("click", press);
    }
  }

  /** Report a click. One into a field, or on something that is no control, is tentative until the page reacts. */
  private reportClick(
    type: "click" | "double_click",
    { element, isControl, snapshot, before, count, at }: PointerPress,
    first?: Action,
  ): void {
    const began = count > 1 ? Date.now() - (performance.now() - at) : undefined;
    const [details, isField] = [{ replaces: first?.id, began }, isTextField(element)];
    if (first || (isControl && !isField)) {
      this.watcher.report(type, snapshot, details);
    } else if (!this.watcher.isRecording) {
      this.watcher.report(type, snapshot, { implied: true });
    } else {
      // A click beside a menu only closes it, and is no step.
      const isTypedIn = isField && !element.matches("[readonly]");
      const [markup, mayBeControl] = [isSmall(element) && element.outerHTML, !isTypedIn && isSmall(element)];
      const isStep = ({ hasNewControls, hasNewText, reactedAtOnce }: PageReaction) =>
        hasNewControls ||
        (!isTypedIn && hasNewText) ||
        (mayBeControl && !isField && (reactedAtOnce || element.outerHTML !== markup));
      this.tentative.hold({ type, snapshot, before, isStep, mayBeSlow: !isTypedIn });
    }
  }

  private drag(
    { element, isControl, snapshot, before }: PointerPress,
    { clientX, clientY }: MouseEvent,
  ): void {
    const { watcher } = this;
    watcher.changes.flushMutations();
    if (!isControl && watcher.changes.mutations === before.mutations) return;
    watcher.report("drag", snapshot, {
      destination: destinationAt([clientX, clientY], element, snapshot, before.scan),
    });
  }

  /** Report a right click if the page shows its own menu. Chrome's menu is no step. */
  private onMenu(event: MouseEvent): void {
    const press = this.latest;
    if (!event.isTrusted || !press) return;
    this.release();
    setTimeout(() => event.defaultPrevented && this.watcher.report("right_click", press.snapshot));
  }
}
