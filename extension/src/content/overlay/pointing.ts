/** Lets the person point at a step's control in a run. The click or key reaches neither page nor watcher. */
import { distance, type Point } from "../../shared/geometry";
import type { StepView } from "../../shared/protocol";
import { intendedElement, isSmall } from "../capture/pointer-targets";
import type { Watcher } from "../capture/watcher";
import { send } from "../messaging";
import { boxOf, visiblePart } from "../scan/boxes";
import type { ElementScan } from "../scan/element-scan";
import type { ControlPosition } from "../scan/frames";
import { focusedElement, OVERLAY_TAG, sourceOf } from "../scan/tree";
import { interceptPointer } from "./host";
import { findInFrames } from "./locator";

const HOVERED_REF = "hovered";
const DOUBLE_CLICK_MS = 500;
const CLICK_TOLERANCE_PX = 6;

export class Pointing {
  /** The control under the pointer or with the focus. */
  private hovered?: Element;
  /** The press being swallowed. Pointing may end before its release, or between the clicks of a double click. */
  private press?: { point: Point; at: number };
  private heldKey?: string;

  constructor(
    private readonly step: () => StepView | undefined,
    private readonly watcher: () => Watcher | undefined,
    signal: AbortSignal,
  ) {
    const options = { capture: true, signal };
    interceptPointer((event) => this.onPointer(event), signal);
    for (const type of ["keydown", "keypress", "keyup"] as const)
      addEventListener(type, (event) => this.onKey(event), options);
    for (const type of ["pointermove", "pointerout", "focusin"])
      addEventListener(type, (event) => this.onHover(event), options);
  }

  /** Return the position of the control that a click would pick, in this document or its frames. */
  hoveredPosition(scan: ElementScan): ControlPosition | undefined {
    if (!this.isOn) return undefined;
    if (!this.hovered) return findInFrames(scan, HOVERED_REF);
    const rendered = scan.elements.get(this.hovered)?.rendered ?? this.hovered;
    const box = boxOf(rendered);
    return { ref: HOVERED_REF, box, seen: visiblePart(rendered, box) };
  }

  private get isOn(): boolean {
    return Boolean(this.step()?.pointing);
  }

  private onHover(event: Event): void {
    this.hovered = this.isOn && event.type !== "pointerout" ? this.controlAt(sourceOf(event)) : undefined;
  }

  private onPointer(event: Event): void {
    if (!event.isTrusted) return;
    const { type, clientX, clientY, timeStamp: at, button, pointerType } = event as PointerEvent;
    const point: Point = [clientX, clientY];
    // A key or a screen reader clicks with no pointer.
    const isBare = type === "click" && !pointerType;
    if (type === "pointerdown") {
      const { press } = this;
      const repeats =
        press && at - press.at < DOUBLE_CLICK_MS && distance(point, press.point) < CLICK_TOLERANCE_PX;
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
    const source = focusedElement();
    if (key === "Escape") void send({ kind: "press", button: "cancel", step: this.step()?.number });
    else this.pointAt(source?.ariaActiveDescendantElement ?? source);
  }

  private pointAt(source: Element | null, point?: Point): void {
    const [step, watcher, control] = [this.step(), this.watcher(), this.controlAt(source)];
    if (!step?.pointing || !watcher || !control) return;
    void send({ kind: "point", snapshot: watcher.beginAction(control, point), step: step.number });
  }

  /** Return the control for an element. The page's background is none, nor is a canvas, which has no elements. */
  private controlAt(source: Element | null): Element | undefined {
    if (!source || source.matches(`${OVERLAY_TAG}, html, body, iframe, frame`)) return undefined;
    const { element, isControl } = intendedElement(source, this.watcher()?.scan);
    return element.localName !== "canvas" && (isControl || isSmall(element)) ? element : undefined;
  }
}
