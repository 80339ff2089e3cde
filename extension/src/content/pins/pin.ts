/** One pin: a small button beside its control, and the card that it opens. */

import { computePosition, flip, offset, shift } from "@floating-ui/dom";
import { isEmpty } from "../../shared/geometry";
import { t } from "../../shared/i18n";
import type { PinView, ProcedureHelp } from "../../shared/protocol";
import { createButton, createElement } from "../overlay/elements";
import { ControlLocator } from "../overlay/locator";
import type { ElementScan } from "../scan/element-scan";
import type { ScannedElement } from "../scan/facts";
import { focusedElement } from "../scan/tree";

const GAP = 6;
const MAX_MENU_ITEMS = 8;

export class Pin {
  readonly element = createElement("div", "pin");
  readonly beacon: HTMLButtonElement;
  isOpen = false;
  /** Escape has closed the tip, until its field gets the focus again. */
  isDismissed = false;
  private control?: ScannedElement;
  private readonly card?: HTMLElement;
  private readonly locator = new ControlLocator();

  constructor(
    readonly view: PinView,
    procedures: ProcedureHelp[],
  ) {
    const { kind, text, signature } = view;
    const launchButton = (className: string, { id, title }: ProcedureHelp, label = title) =>
      Object.assign(createButton(`launch ${className}`, id, label), { tabIndex: 0 });
    if (kind === "launcher" && procedures[0]) {
      this.beacon = launchButton("beacon", procedures[0], text || procedures[0].title);
    } else {
      this.beacon = createButton(`beacon ${kind}`, "", kind === "tip" ? "?" : text || t("Help"));
      const items = procedures.slice(0, MAX_MENU_ITEMS).map((each) => launchButton("item", each));
      const words =
        kind === "tip"
          ? text
          : items.length > 0
            ? t("Guide me through")
            : t("Nothing is published for this page yet.");
      this.card = createElement(
        "div",
        `card ${kind}`,
        createElement("p", kind === "tip" ? "" : "progress", words),
        ...items,
      );
      this.card.role = "note";
      if (kind === "tip")
        this.beacon.ariaLabel = signature.name
          ? t("Tip for {name}", { name: signature.name })
          : t("Tip for this field");
    }
    this.beacon.tabIndex = 0;
    this.element.append(this.beacon, this.card ?? "");
  }

  attach(control: ScannedElement | undefined): void {
    this.control = control;
    this.locator.reset();
  }

  place(scan: ElementScan): void {
    const spot = this.control && this.locator.find(scan, this.control.facts.ref);
    this.element.hidden = !spot || isEmpty(spot.seen);
    if (!spot) return;
    const [[x, y, width, height], { offsetWidth, offsetHeight }] = [spot.seen, this.beacon];
    const left = Math.min(x + width + GAP, document.documentElement.clientWidth - offsetWidth - GAP);
    const top = y + (Math.min(height, 40) - offsetHeight) / 2;
    Object.assign(this.beacon.style, { left: `${Math.round(left)}px`, top: `${Math.round(top)}px` });
    const isWanted =
      this.view.kind === "tip" &&
      (focusedElement() === this.control?.element || this.beacon.matches(":hover"));
    this.isDismissed &&= isWanted;
    if (this.card) void this.toggleCard(this.card, this.isOpen || (isWanted && !this.isDismissed));
  }

  private async toggleCard(card: HTMLElement, isShown: boolean): Promise<void> {
    card.hidden = !isShown;
    this.beacon.ariaExpanded = String(isShown);
    if (!isShown) return;
    const { x, y } = await computePosition(this.beacon, card, {
      strategy: "fixed",
      placement: this.view.kind === "tip" ? "right" : "bottom-start",
      middleware: [
        offset(8),
        flip({ boundary: [], fallbackAxisSideDirection: "start" }),
        shift({ padding: 12, boundary: [] }),
      ],
    });
    Object.assign(card.style, { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` });
  }
}
