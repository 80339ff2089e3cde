/** Shows a page's pins, and an offer to join a run. It sends nothing of the page anywhere. */
import { isAt, proceduresFor } from "../../shared/addresses";
import type { Duty, OfferReply, PageMessage } from "../../shared/messages";
import type { PinView } from "../../shared/protocol";
import { attempt, isAlive } from "../link";
import { guardPointer, Host } from "../overlay/host";
import { button, part, write } from "../overlay/parts";
import { measureViewport } from "../page/boxes";
import { Changes } from "../page/changes";
import { Survey } from "../page/scan";
import { Pin } from "./pin";
import { ownerOf } from "./signatures";

// Controls also move with no event to tell of it. A page that is merely open is not worth every frame.
const FOLLOW_MS = 250;
const COMPLAINT_MS = 6000;

export class Companion {
  private readonly host: Host;
  private readonly title = part("b", "");
  private readonly step = part("p", "example");
  private readonly offer = part(
    "div",
    "card corner",
    part("header", "", part("span", "progress", "Want a hand?"), button("reply", "close", "Close")),
    part("p", "instruction", this.title),
    this.step,
    part(
      "div",
      "replies",
      button("reply offer primary", "join", "Guide me from here"),
      button("reply", "decline", "No thanks"),
    ),
  );
  private readonly complaint = part("p", "card banner");
  private readonly pinned = part("div", "");
  private duty: Duty = {};
  private pins: Pin[] = [];
  /** What the pins were made from. */
  private made = "";
  private survey?: Survey;

  constructor(private readonly stopping: AbortController) {
    const { signal } = stopping;
    this.host = new Host(signal);
    this.host.stage.append(this.pinned, this.offer, this.complaint);
    Object.assign(this.offer, { role: "status", ariaLabel: "Stepmark" });
    Object.assign(this.complaint, { role: "alert", hidden: true });
    for (const each of this.offer.querySelectorAll("button")) each.tabIndex = 0;
    guardPointer((event) => this.onPointer(event), signal);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.dismiss(), { signal });
    for (const type of ["scroll", "focusin", "focusout"])
      addEventListener(type, () => this.draw(), { capture: true, passive: true, signal });
    new Changes(() => this.match(), signal).expect();
    const following = setInterval(() => this.draw(), FOLLOW_MS);
    signal.addEventListener("abort", () => clearInterval(following));
  }

  show(duty: Duty): void {
    this.duty = duty;
    const { title, step } = duty.offer?.suggestion ?? {};
    write(this.title, title);
    write(this.step, `You seem to be at step ${step}.`);
    this.match();
  }

  private match(): void {
    const views = this.duty.help?.pins.filter(({ page }) => !page || isAt(page, location.href)) ?? [];
    const wanted = views
      .map((view) => [view, this.proceduresOf(view)] as const)
      .filter(([{ kind }, procedures]) => kind !== "launcher" || procedures.length > 0);
    if (JSON.stringify(wanted) !== this.made) {
      this.made = JSON.stringify(wanted);
      this.pins = wanted.map((each) => new Pin(...each));
      this.pinned.replaceChildren(...this.pins.map(({ element }) => element));
    }
    measureViewport();
    this.survey = this.pins.length > 0 && document.body ? new Survey() : undefined;
    for (const pin of this.pins) pin.attach(this.survey && ownerOf(pin.view.signature, this.survey));
    this.draw();
  }

  private proceduresOf({ kind, procedures: chosen }: PinView) {
    const all = this.duty.help?.procedures ?? [];
    if (kind === "menu" && chosen.length === 0) return proceduresFor(all, location.href);
    return all.filter(({ id }) => chosen.includes(id));
  }

  private draw(): void {
    if (!isAlive()) this.stopping.abort();
    if (this.stopping.signal.aborted || !document.body || document.hidden) return;
    this.offer.hidden = (this.duty.offer?.until ?? 0) < Date.now();
    if (this.offer.hidden && !this.survey) {
      this.host.lower();
      return;
    }
    this.host.raise(this.survey?.shadowRoots ?? []);
    for (const pin of this.pins) if (this.survey) pin.place(this.survey);
  }

  private onPointer(event: Event): void {
    const pressed = this.host.intercept(event);
    if (event.type !== "click") return;
    this.open(this.pins.find(({ beacon, isOpen }) => beacon === pressed && !isOpen));
    if (pressed?.matches(".launch")) void this.tell({ kind: "launch", procedure: pressed.value });
    if (pressed?.matches(".reply")) void this.tell({ kind: "reply", answer: pressed.value as OfferReply });
  }

  private dismiss(): void {
    for (const pin of this.pins) pin.isDismissed = true;
    this.open(undefined);
  }

  private open(chosen: Pin | undefined): void {
    for (const pin of this.pins) pin.isOpen = pin === chosen;
    this.draw();
  }

  private async tell(message: PageMessage): Promise<void> {
    write(this.complaint, await attempt(message));
    setTimeout(() => write(this.complaint, undefined), COMPLAINT_MS);
  }
}
