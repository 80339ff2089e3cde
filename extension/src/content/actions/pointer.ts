/** Clicks and drags. A click is reported when the button comes up, since its control may be gone before `click`. */
import { contains, distance, grown, type Point } from "../../shared/geometry";
import type { Action, Moment } from "../../shared/messages";
import { isTextField, roleOf } from "../page/roles";
import { OVERLAY_TAG, sourceOf } from "../page/tree";
import { fieldSteppedBy } from "../page/widgets";
import type { Holder, Watcher } from "../watcher";
import { speaksForItself } from "./choices";
import type { Before, Doubts, Effect } from "./doubts";
import { destinationAt, isOnScrollbar, isSmall, subjectOf } from "./subjects";

const DOUBLE_CLICK_MS = 500;
const SLIP_PX = 6;
// A button that is still down after this long was let go somewhere that we cannot see.
const LONGEST_PRESS_MS = 20_000;

export interface Press {
  element: Element;
  isControl: boolean;
  /** It is on an arrow of a number field, which is then the element. */
  isAStep: boolean;
  moment: Moment;
  point: Point;
  at: number;
  /** How many clicks in quick succession this one makes. */
  count: number;
  /** It is on a button that answered the click before, like "Next". */
  isRepeated: boolean;
  before: Before;
}

export class Pointer implements Holder {
  /** The last press, for the listeners that report what it did to a field. */
  latest?: Press;
  /** Called for a press on a slider of the page's own making, or on a number field's arrow. */
  onSlide?: (slider: Element) => void;
  private down?: Press;
  private isDragging = false;
  /** A second click, unless a third follows. A repeated one is a double click only if the page takes it for one. */
  private second?: { press: Press; first?: Action; isTaken?: boolean };

  constructor(
    private readonly watcher: Watcher,
    private readonly doubts: Doubts,
  ) {
    watcher.on("pointerdown", (event) => this.onDown(event));
    watcher.on("pointerup", (event) => this.onUp(event));
    watcher.on("dblclick", (event) => this.onDouble(event));
    watcher.on("contextmenu", (event) => this.onMenu(event));
    // The browser's own drag and drop takes the pointer away.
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
    return this.down !== undefined && performance.now() - this.down.at < LONGEST_PRESS_MS;
  }

  finish(leaving: boolean): void {
    this.beforeScreen();
    const press = leaving && this.release();
    if (press) this.watcher.report("click", press.moment);
  }

  beforeScreen(): void {
    const { second } = this;
    this.second = undefined;
    if (second?.press.isRepeated && !second.isTaken) this.offer("click", second.press);
    else if (second) this.offer("double_click", second.press, second.first);
  }

  /** A tab that a click opens may have another use for a double click. */
  private onDouble(event: MouseEvent): void {
    const [{ second }, { changes }] = [this, this.watcher];
    if (!(second && event.isTrusted)) return;
    changes.catchUp();
    const before = changes.mutations;
    setTimeout(() => {
      changes.catchUp();
      second.isTaken = event.defaultPrevented || changes.mutations !== before;
    });
  }

  private release(): Press | undefined {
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
    const { element, isControl } = subjectOf(source, watcher.survey);
    const [point, at] = [[event.clientX, event.clientY] as Point, performance.now()];
    const repeats = latest && at - latest.at < DOUBLE_CLICK_MS && distance(point, latest.point) < SLIP_PX;
    const count = repeats && latest.element === element ? latest.count + 1 : 1;
    const isRepeated =
      count > 1 &&
      latest?.before.mutations !== watcher.changes.mutations &&
      /^(button|link)$/.test(roleOf(element) ?? "");
    if (count === 3 && this.second) {
      const { press } = this.second;
      this.second = undefined;
      this.offer("click", press);
    }
    const isPage = !isControl && (element === document.body || element === document.documentElement);
    // A scan and a screenshot between two clicks can hold the second up until the page takes it for a first.
    const first =
      count === 2 && !(isRepeated && watcher.scansUnnoticed) && watcher.last?.action.moment === latest?.moment
        ? latest?.moment
        : undefined;
    const moment = first ?? watcher.prepare(isPage ? undefined : element, point);
    const before = this.doubts.before();
    const isAStep = fieldSteppedBy(source) !== undefined;
    this.latest = { element, isControl, isAStep, moment, point, at, count, isRepeated, before };
    // A drop-down's list takes the button's release with it.
    if (event.button <= 1 && element.localName !== "select") this.down = this.latest;
  }

  private onUp(event: PointerEvent): void {
    const press = event.isTrusted && this.release();
    if (!press || press.element.matches(":disabled")) return;
    const { element, isControl, moment, point } = press;
    const end: Point = [event.clientX, event.clientY];
    const box = isControl && isSmall(element) ? moment.target?.dom?.rect_px : undefined;
    const hasStayed = distance(point, end) <= SLIP_PX || (box && contains(grown(box, 2), end));
    const isOption = element instanceof HTMLOptionElement;
    if (element.role === "slider" || press.isAStep) {
      this.onSlide?.(element);
    } else if (!hasStayed) {
      const isSelecting = isTextField(element) || (!isControl && !getSelection()?.isCollapsed);
      if (!isSelecting && !speaksForItself(element)) this.drag(press, event);
    } else if (press.count === 2 && !isTextField(element) && (isOption || !speaksForItself(element))) {
      const { last } = this.watcher;
      const isFirst = last && (last.element === element || (isOption && last.action.type === "select"));
      this.second = { press, first: isFirst ? last.action : undefined };
      this.watcher.changes.expect();
    } else if (!speaksForItself(element)) {
      this.offer("click", press);
    }
  }

  /** A click into a field, or onto something that looks like no control, has to show that it does something. */
  private offer(
    type: "click" | "double_click",
    { element, isControl, moment, before, count, at }: Press,
    first?: Action,
  ): void {
    const began = count > 1 ? Date.now() - (performance.now() - at) : undefined;
    const [details, isField] = [{ replaces: first?.id, began }, isTextField(element)];
    if (first || (isControl && !isField)) {
      this.watcher.report(type, moment, details);
    } else if (!this.watcher.isRecording) {
      this.watcher.report(type, moment, { implied: true });
    } else {
      // A click beside a menu closes it. That is tidying up, and no step.
      const isTypedIn = isField && !element.matches("[readonly]");
      const [markup, mayBeControl] = [isSmall(element) && element.outerHTML, !isTypedIn && isSmall(element)];
      const counts = ({ opened, worded, answered }: Effect) =>
        opened ||
        (!isTypedIn && worded) ||
        (mayBeControl && !isField && (answered || element.outerHTML !== markup));
      this.doubts.hold({ type, moment, before, counts, mayBeSlow: !isTypedIn });
    }
  }

  private drag({ element, isControl, moment, before }: Press, { clientX, clientY }: MouseEvent): void {
    const { watcher } = this;
    watcher.changes.catchUp();
    if (!isControl && watcher.changes.mutations === before.mutations) return;
    watcher.report("drag", moment, {
      destination: destinationAt([clientX, clientY], element, moment, before.survey),
    });
  }

  /** Only a menu of the page's own is a step. Chrome's is not in the page. */
  private onMenu(event: MouseEvent): void {
    const press = this.latest;
    if (!event.isTrusted || !press) return;
    this.release();
    setTimeout(() => event.defaultPrevented && this.watcher.report("right_click", press.moment));
  }
}
