/** Pointing at a step's control. The click or key that does so reaches neither the page nor the watcher. */
import { distance, type Point } from "../../shared/geometry";
import type { StepView } from "../../shared/protocol";
import { isSmall, subjectOf } from "../actions/subjects";
import { send } from "../link";
import { boxOf, clipped } from "../page/boxes";
import type { Spot } from "../page/frames";
import type { Survey } from "../page/scan";
import { focused, OVERLAY_TAG, sourceOf } from "../page/tree";
import type { Watcher } from "../watcher";
import { guardPointer } from "./host";
import { inFrames } from "./spotting";

const AIMED = "aimed";
const DOUBLE_CLICK_MS = 500;
const SLIP_PX = 6;

export class Pointing {
  /** What the pointer or the focus is on. */
  private aimed?: Element;
  /** The server may answer before a press has ended, or between the clicks of a double click. */
  private press?: { point: Point; at: number };
  private heldKey?: string;

  constructor(
    private readonly step: () => StepView | undefined,
    private readonly watcher: () => Watcher | undefined,
    signal: AbortSignal,
  ) {
    const options = { capture: true, signal };
    guardPointer((event) => this.onPointer(event), signal);
    for (const type of ["keydown", "keypress", "keyup"] as const)
      addEventListener(type, (event) => this.onKey(event), options);
    for (const type of ["pointermove", "pointerout", "focusin"])
      addEventListener(type, (event) => this.onAim(event), options);
  }

  /** What a click would point at, in this document or in its frames. */
  spot(survey: Survey): Spot | undefined {
    if (!this.isOn) return undefined;
    if (!this.aimed) return inFrames(survey, AIMED);
    const face = survey.found.get(this.aimed)?.face ?? this.aimed;
    const box = boxOf(face);
    return { ref: AIMED, box, seen: clipped(face, box) };
  }

  private get isOn(): boolean {
    return Boolean(this.step()?.pointing);
  }

  private onAim(event: Event): void {
    this.aimed = this.isOn && event.type !== "pointerout" ? this.controlAt(sourceOf(event)) : undefined;
  }

  private onPointer(event: Event): void {
    if (!event.isTrusted) return;
    const { type, clientX, clientY, timeStamp: at, button, pointerType } = event as PointerEvent;
    const point: Point = [clientX, clientY];
    // A key or a screen reader clicks with no pointer.
    const isBare = type === "click" && !pointerType;
    if (type === "pointerdown") {
      const { press } = this;
      const repeats = press && at - press.at < DOUBLE_CLICK_MS && distance(point, press.point) < SLIP_PX;
      this.press = this.isOn ? { point, at } : repeats ? press : undefined;
    }
    if (isBare || type === "contextmenu" ? !this.isOn : !this.press) return;
    event.stopImmediatePropagation();
    if (event.cancelable && type !== "pointerdown") event.preventDefault();
    if (isBare) this.pointAt(sourceOf(event));
    else if (type === "pointerup" && button === 0) this.pointAt(sourceOf(event), point);
  }

  private onKey(event: KeyboardEvent): void {
    const { type, key, repeat, isTrusted } = event;
    if (!isTrusted) return;
    const isNew = type === "keydown" && !repeat;
    if (isNew) this.heldKey = this.isOn && ["Enter", " ", "Escape"].includes(key) ? key : undefined;
    if (key !== this.heldKey) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    if (!isNew) return;
    const source = focused();
    if (key === "Escape") void send({ kind: "press", button: "cancel", step: this.step()?.number });
    else this.pointAt(source?.ariaActiveDescendantElement ?? source);
  }

  private pointAt(source: Element | null, point?: Point): void {
    const [step, watcher, control] = [this.step(), this.watcher(), this.controlAt(source)];
    if (!step?.pointing || !watcher || !control) return;
    void send({ kind: "point", moment: watcher.prepare(control, point), step: step.number });
  }

  /** Not the page's background, nor a canvas, whose parts are no elements. */
  private controlAt(source: Element | null): Element | undefined {
    if (!source || source.matches(`${OVERLAY_TAG}, html, body, iframe, frame`)) return undefined;
    const { element, isControl } = subjectOf(source, this.watcher()?.survey);
    return element.localName !== "canvas" && (isControl || isSmall(element)) ? element : undefined;
  }
}
