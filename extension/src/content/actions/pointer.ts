/** Clicks. One is reported when the button comes up, since a control may be gone before `click` would fire. */
import { distance, type Point } from "../../shared/geometry";
import type { Action, Moment } from "../../shared/messages";
import { controlFor, isTextField } from "../page/roles";
import type { Survey } from "../page/scan";
import { OVERLAY_TAG, sourceOf } from "../page/tree";
import type { Holder, Watcher } from "../watcher";
import { speaksForItself } from "./choices";

const DOUBLE_CLICK_MS = 500;
const SLIP_PX = 6;
// A button that is still down after this long was let go somewhere that we cannot see.
const LONGEST_PRESS_MS = 10_000;

export interface Press {
  element: Element;
  isControl: boolean;
  moment: Moment;
  point: Point;
  at: number;
  /** How many clicks in quick succession this one makes. */
  count: number;
  /** The page as it was. */
  survey?: Survey;
}

export class Pointer implements Holder {
  /** The last press, for the listeners that report what it did to a field. */
  latest?: Press;
  private down?: Press;
  /** A second click. It is a double click unless a third follows. */
  private second?: { press: Press; first?: Action };
  /** A click into a field or onto nothing. It is a step only if it turns out to do something. */
  private doubtful?: Press;

  constructor(private readonly watcher: Watcher) {
    watcher.on("pointerdown", (event) => this.onDown(event));
    watcher.on("pointerup", (event) => this.onUp(event));
    watcher.on("pointercancel", () => {
      this.down = undefined;
    });
    watcher.on("contextmenu", (event) => this.onMenu(event));
  }

  isBusy(): boolean {
    return this.down !== undefined && performance.now() - this.down.at < LONGEST_PRESS_MS;
  }

  finish(leaving: boolean): void {
    this.settleSecond();
    const cause = leaving && (this.down ?? this.doubtful);
    if (cause) this.watcher.report("click", cause.moment);
    if (leaving) this.down = this.doubtful = undefined;
  }

  beforeScreen(survey: Survey): void {
    this.settleSecond();
    const press = this.doubtful;
    this.doubtful = undefined;
    if (press && hadEffect(press, survey)) this.watcher.report("click", press.moment);
  }

  /** What follows makes the last click into a field no step of its own. */
  forgetDoubtful(): void {
    this.doubtful = undefined;
  }

  private onDown(event: PointerEvent): void {
    const source = sourceOf(event);
    if (!event.isTrusted || !event.isPrimary || !source || source.localName === OVERLAY_TAG) return;
    if (isOnScrollbar(event, source)) return;
    const control = controlFor(source);
    const element = control ?? source;
    const [point, at, before] = [[event.clientX, event.clientY] as Point, performance.now(), this.latest];
    const repeats = before && at - before.at < DOUBLE_CLICK_MS && distance(point, before.point) < SLIP_PX;
    const count = repeats && before.element === element ? before.count + 1 : 1;
    if (count === 3 && this.second) {
      this.watcher.report("click", this.second.press.moment);
      this.second = undefined;
    }
    const isPage = element === document.body || element === document.documentElement;
    const moment = this.watcher.prepare(isPage ? undefined : element, point);
    const isControl = control !== undefined || source.localName === "canvas";
    this.latest = { element, isControl, moment, point, at, count, survey: this.watcher.survey };
    // A drop-down's list takes the button's release with it.
    if (event.button <= 1 && element.localName !== "select") this.down = this.latest;
  }

  private onUp(event: PointerEvent): void {
    const press = this.down;
    if (!event.isTrusted || !press) return;
    this.down = undefined;
    const slipped = distance(press.point, [event.clientX, event.clientY]) > SLIP_PX;
    const source = sourceOf(event);
    if (slipped && !(press.isControl && source && controlFor(source) === press.element)) return;
    if (press.element.matches(":disabled")) return;
    const isOption = press.element instanceof HTMLOptionElement;
    if (press.count === 2 && !isTextField(press.element) && (isOption || !speaksForItself(press.element))) {
      const { last } = this.watcher;
      const isFirst = last && (last.element === press.element || (isOption && last.action.type === "select"));
      this.second = { press, first: isFirst ? last.action : undefined };
      this.watcher.changes.expect();
    } else if (!speaksForItself(press.element)) {
      this.click(press);
    }
  }

  private click(press: Press): void {
    if (press.isControl && !isTextField(press.element)) {
      this.watcher.report("click", press.moment);
    } else if (this.watcher.isRecording) {
      this.doubtful = press;
      this.watcher.changes.expect();
    } else {
      this.watcher.report("click", press.moment, { implied: true });
    }
  }

  /** Only a menu of the page's own is a step. Chrome's is not in the page. */
  private onMenu(event: MouseEvent): void {
    const press = this.latest;
    if (!event.isTrusted || !press) return;
    this.down = undefined;
    setTimeout(() => event.defaultPrevented && this.watcher.report("right_click", press.moment));
  }

  private settleSecond(): void {
    const { second } = this;
    this.second = undefined;
    if (!second) return;
    const { press, first } = second;
    if (first || press.isControl || getSelection()?.isCollapsed || hadEffect(press, this.watcher.look())) {
      this.watcher.report("double_click", press.moment, { replaces: first?.id });
    }
  }
}

function hadEffect({ element, survey: before, moment }: Press, after: Survey): boolean {
  if (!before || before === after) return false;
  const opened = [...after.found.values()].some(
    (found) => found.isControl && !before.found.has(found.element),
  );
  if (isTextField(element)) return opened;
  const wording = (survey: Survey) =>
    JSON.stringify(Array.from(survey.found.values(), ({ facts }) => [facts.name, facts.state]));
  // A click beside a menu closes it. That is tidying up, and no step.
  return moment.target?.dom !== undefined && (opened || wording(before) !== wording(after));
}

function isOnScrollbar({ offsetX, offsetY }: PointerEvent, source: Element): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = source;
  if (source === document.documentElement)
    return offsetX - scrollX >= clientWidth || offsetY - scrollY >= clientHeight;
  const scrolls = clientWidth > 0 && (scrollHeight > clientHeight || scrollWidth > clientWidth);
  return (
    scrolls &&
    /auto|scroll/.test(getComputedStyle(source).overflow) &&
    (offsetX >= clientWidth || offsetY >= clientHeight)
  );
}
