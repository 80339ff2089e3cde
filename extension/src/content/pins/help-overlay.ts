/** Shows a page's pins, and an offer to join a run. It sends nothing of the page anywhere. */

import { t } from "../../shared/i18n";
import type { OfferReply, PageConfig, PageMessage } from "../../shared/messages";
import type { PinView } from "../../shared/protocol";
import { matchesPattern, proceduresFor } from "../../shared/url-patterns";
import { isAlive, sendOnce } from "../messaging";
import { createButton, createElement, setText } from "../overlay/elements";
import { interceptPointer, OverlayHost } from "../overlay/host";
import { measureViewport } from "../scan/boxes";
import { ChangeTracker } from "../scan/changes";
import { ElementScan } from "../scan/element-scan";
import { Pin } from "./pin";
import { findBySignature } from "./signatures";

// Controls can move without an event, so pins are redrawn on a timer. Every frame would cost too much.
const REDRAW_MS = 250;
const ERROR_SHOWN_MS = 6000;

export class HelpOverlay {
  private readonly host: OverlayHost;
  private readonly title = createElement("b", "");
  private readonly step = createElement("p", "example");
  private readonly offer = createElement(
    "div",
    "card corner",
    createElement(
      "header",
      "",
      createElement("span", "progress", t("Want a hand?")),
      createButton("reply", "close", t("Close")),
    ),
    createElement("p", "instruction", this.title),
    this.step,
    createElement(
      "div",
      "replies",
      createButton("reply offer primary", "join", t("Guide me from here")),
      createButton("reply", "decline", t("No thanks")),
    ),
  );
  private readonly error = createElement("p", "card banner");
  private readonly pinned = createElement("div", "");
  private config: PageConfig = {};
  private pins: Pin[] = [];
  /** The data that the current pins were built from, as JSON. */
  private pinsKey = "";
  private scan?: ElementScan;

  constructor(private readonly controller: AbortController) {
    const { signal } = controller;
    this.host = new OverlayHost(signal);
    this.host.stage.append(this.pinned, this.offer, this.error);
    Object.assign(this.offer, { role: "status", ariaLabel: "Stepmark" });
    Object.assign(this.error, { role: "alert", hidden: true });
    for (const each of this.offer.querySelectorAll("button")) each.tabIndex = 0;
    interceptPointer((event) => this.onPointer(event), signal);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.dismiss(), { signal });
    for (const type of ["scroll", "focusin", "focusout"])
      addEventListener(type, () => this.draw(), { capture: true, passive: true, signal });
    new ChangeTracker(() => this.matchPins(), signal).scheduleSettle();
    const redrawTimer = setInterval(() => this.draw(), REDRAW_MS);
    signal.addEventListener("abort", () => clearInterval(redrawTimer));
  }

  show(config: PageConfig): void {
    this.config = config;
    const { title, step } = config.offer?.suggestion ?? {};
    setText(this.title, title);
    setText(this.step, step ? t("You seem to be at step {number}.", { number: step }) : undefined);
    this.matchPins();
  }

  private matchPins(): void {
    const views =
      this.config.help?.pins.filter(({ page }) => !page || matchesPattern(page, location.href)) ?? [];
    const wanted = views
      .map((view) => [view, this.proceduresOf(view)] as const)
      .filter(([{ kind }, procedures]) => kind !== "launcher" || procedures.length > 0);
    if (JSON.stringify(wanted) !== this.pinsKey) {
      this.pinsKey = JSON.stringify(wanted);
      this.pins = wanted.map((each) => new Pin(...each));
      this.pinned.replaceChildren(...this.pins.map(({ element }) => element));
    }
    measureViewport();
    this.scan = this.pins.length > 0 && document.body ? new ElementScan() : undefined;
    for (const pin of this.pins) pin.attach(this.scan && findBySignature(pin.view.signature, this.scan));
    this.draw();
  }

  private proceduresOf({ kind, procedures: chosen }: PinView) {
    const all = this.config.help?.procedures ?? [];
    if (kind === "menu" && chosen.length === 0) return proceduresFor(all, location.href);
    return all.filter(({ id }) => chosen.includes(id));
  }

  private draw(): void {
    if (!isAlive()) this.controller.abort();
    if (this.controller.signal.aborted || !document.body || document.hidden) return;
    this.offer.hidden = (this.config.offer?.until ?? 0) < Date.now();
    if (this.offer.hidden && !this.scan) {
      this.host.hide();
      return;
    }
    this.host.showOnTop(this.scan?.shadowRoots ?? []);
    for (const pin of this.pins) if (this.scan) pin.place(this.scan);
  }

  private onPointer(event: Event): void {
    const pressed = this.host.intercept(event);
    if (event.type !== "click") return;
    this.open(this.pins.find(({ beacon, isOpen }) => beacon === pressed && !isOpen));
    if (pressed?.matches(".launch")) void this.sendOrShowError({ kind: "launch", procedure: pressed.value });
    if (pressed?.matches(".reply"))
      void this.sendOrShowError({ kind: "reply", answer: pressed.value as OfferReply });
  }

  private dismiss(): void {
    for (const pin of this.pins) pin.isDismissed = true;
    this.open(undefined);
  }

  private open(chosen: Pin | undefined): void {
    for (const pin of this.pins) pin.isOpen = pin === chosen;
    this.draw();
  }

  private async sendOrShowError(message: PageMessage): Promise<void> {
    setText(this.error, await sendOnce(message));
    setTimeout(() => setText(this.error, undefined), ERROR_SHOWN_MS);
  }
}
