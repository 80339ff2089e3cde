/** One pin: a small button beside its control, and what that opens. */
import { computePosition, flip, offset, shift } from "@floating-ui/dom";
import { isEmpty } from "../../shared/geometry";
import type { PinView, ProcedureHelp } from "../../shared/protocol";
import { button, part } from "../overlay/parts";
import { Spotter } from "../overlay/spotting";
import type { Found } from "../page/facts";
import type { Survey } from "../page/scan";
import { focused } from "../page/tree";

const GAP = 6;
const MENU_ITEMS = 8;

export class Pin {
  readonly element = part("div", "pin");
  readonly beacon: HTMLButtonElement;
  isOpen = false;
  /** Escape has closed it, until the focus comes to its field anew. */
  isDismissed = false;
  private owner?: Found;
  private readonly card?: HTMLElement;
  private readonly spotter = new Spotter();

  constructor(
    readonly view: PinView,
    procedures: ProcedureHelp[],
  ) {
    const { kind, text, signature } = view;
    const starter = (look: string, { id, title }: ProcedureHelp, label = title) =>
      Object.assign(button(`launch ${look}`, id, label), { tabIndex: 0 });
    if (kind === "launcher" && procedures[0]) {
      this.beacon = starter("beacon", procedures[0], text || procedures[0].title);
    } else {
      this.beacon = button(`beacon ${kind}`, "", kind === "tip" ? "?" : text || "Help");
      const items = procedures.slice(0, MENU_ITEMS).map((each) => starter("item", each));
      const words =
        kind === "tip"
          ? text
          : items.length > 0
            ? "Guide me through"
            : "Nothing is published for this page yet.";
      this.card = part("div", `card ${kind}`, part("p", kind === "tip" ? "" : "progress", words), ...items);
      this.card.role = "note";
      if (kind === "tip") this.beacon.ariaLabel = `Tip for ${signature.name ?? "this field"}`;
    }
    this.beacon.tabIndex = 0;
    this.element.append(this.beacon, this.card ?? "");
  }

  attach(owner: Found | undefined): void {
    this.owner = owner;
    this.spotter.forget();
  }

  place(survey: Survey): void {
    const spot = this.owner && this.spotter.find(survey, this.owner.facts.ref);
    this.element.hidden = !spot || isEmpty(spot.seen);
    if (!spot) return;
    const [[x, y, width, height], { offsetWidth, offsetHeight }] = [spot.seen, this.beacon];
    const left = Math.min(x + width + GAP, document.documentElement.clientWidth - offsetWidth - GAP);
    const top = y + (Math.min(height, 40) - offsetHeight) / 2;
    Object.assign(this.beacon.style, { left: `${Math.round(left)}px`, top: `${Math.round(top)}px` });
    const isWanted =
      this.view.kind === "tip" && (focused() === this.owner?.element || this.beacon.matches(":hover"));
    this.isDismissed &&= isWanted;
    if (this.card) void this.unfold(this.card, this.isOpen || (isWanted && !this.isDismissed));
  }

  private async unfold(card: HTMLElement, isShown: boolean): Promise<void> {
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
