/** The element that holds the overlay in the top layer, and hides its events from the page. */
import { markLanguage } from "../../shared/i18n";
import { IS_TOP } from "../scan/frames";
import { OVERLAY_TAG } from "../scan/tree";
import styles from "./overlay.css";

// A page closes its menus on any of these, if it hears them.
const POINTER_EVENTS = [
  "pointerdown",
  "pointerup",
  "mousedown",
  "mouseup",
  "touchstart",
  "touchend",
  "click",
  "dblclick",
  "auxclick",
  "contextmenu",
];

export class OverlayHost {
  readonly stage = Object.assign(document.createElement("div"), { className: "stage" });
  private readonly element = document.createElement(OVERLAY_TAG);
  private readonly root = this.element.attachShadow({ mode: "closed" });
  /** The top layer's elements when the overlay was last raised above them. */
  private layers: Element[] = [];

  constructor(signal: AbortSignal) {
    // A stylesheet made by script is exempt from the page's Content Security Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.stage);
    if (IS_TOP) markLanguage(this.stage);
    this.element.popover = "manual";
    for (const stale of document.querySelectorAll(OVERLAY_TAG)) stale.remove();
    signal.addEventListener("abort", () => this.element.remove());
  }

  /** Keep a pointer event on the overlay from the page, and return the button that was clicked. */
  intercept(event: Event): HTMLButtonElement | undefined {
    if (event.composedPath()[0] !== this.element) return undefined;
    event.stopImmediatePropagation();
    if (event.type === "mousedown") event.preventDefault();
    if (event.type !== "click" || !event.isTrusted || !(event instanceof MouseEvent)) return undefined;
    // A key or a screen reader clicks with no pointer.
    const pressed =
      event.detail === 0 ? this.root.activeElement : this.root.elementFromPoint(event.clientX, event.clientY);
    return pressed?.closest("button") ?? undefined;
  }

  /** Remove the overlay from the page until the next `showOnTop`. */
  hide(): void {
    this.element.remove();
  }

  /**
   * Show the overlay inside the topmost modal dialog or popover.
   *
   * A modal dialog makes all outside it inert, and a click outside a popover closes it.
   */
  showOnTop(shadowRoots: ShadowRoot[]): void {
    const open = [document, ...shadowRoots]
      .flatMap((root) => [...root.querySelectorAll(":modal, :popover-open")])
      .filter((each) => each !== this.element);
    const layers = [
      ...this.layers.filter((each) => open.includes(each)),
      ...open.filter((each) => !this.layers.includes(each)),
    ];
    const isSame =
      layers.length === this.layers.length && layers.every((each, index) => each === this.layers[index]);
    if (!isSame || !this.element.matches(":popover-open")) {
      this.layers = layers;
      const container = layers.findLast((each) =>
        each.matches("dialog, [popover]:not([popover=manual], [popover=hint])"),
      );
      (container ?? document.documentElement).append(this.element);
      this.element.showPopover();
    }
    const zoom = String(1 / this.element.currentCSSZoom);
    if (this.stage.style.zoom !== zoom) this.stage.style.zoom = zoom;
  }
}

/** Listen to pointer events before the page does. Call it early, even before the overlay exists. */
export function interceptPointer(listener: (event: Event) => void, signal: AbortSignal): void {
  for (const type of POINTER_EVENTS) addEventListener(type, listener, { capture: true, signal });
}
