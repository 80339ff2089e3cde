/** The instruction beside the highlight. */
import { computePosition, offset, type Placement, shift } from "@floating-ui/dom";
import { grown, intersection, isEmpty, type Rect } from "../../shared/geometry";
import type { RunView } from "../../shared/protocol";
import {
  advisedOf,
  briefingOf,
  type Choice,
  confirmationsOf,
  declineOf,
  endingOf,
  goingOnOf,
  hintOf,
  isTheAgents,
  offerOf,
  outputFor,
  partsOf,
  progressOf,
  valueFor,
} from "../../shared/wording";
import { button, part, write } from "./parts";
import { Question } from "./question";

const GAP = 18;
const EDGE = 12;

export class Card {
  private readonly progress = part("span", "progress");
  private readonly instruction = part("p", "instruction");
  private readonly example = part("p", "example");
  private readonly hint = part("p", "hint");
  private readonly details = part("p", "example details");
  private readonly advice = part("p", "example advice");
  private readonly briefing = part("p", "example briefing");
  private readonly confirmations = part("div", "replies");
  private readonly back = button("", "back", "Back");
  private readonly follow = button("offer", "follow");
  private readonly skip = button("", "skip", "Skip");
  private readonly stop = button("", "stop", "Stop");
  private readonly copy = button("offer primary", "copy");
  private readonly offer = button("offer", "");
  private readonly words = part(
    "div",
    "words",
    this.instruction,
    this.example,
    this.briefing,
    this.details,
    this.hint,
    this.advice,
  );
  private readonly question = new Question();
  readonly element = part(
    "div",
    "card",
    part("header", "", this.progress, this.back, this.skip, this.stop),
    this.words,
  );

  constructor() {
    this.element.append(
      this.question.candidates,
      this.question.picture,
      this.copy,
      this.confirmations,
      this.offer,
      this.follow,
    );
    Object.assign(this.element, { role: "region", ariaLabel: "Stepmark" });
    Object.assign(this.words, { role: "status", ariaAtomic: "true" });
  }

  show(view: RunView): void {
    const { step } = view;
    const sentence = partsOf(step?.instruction ?? endingOf(view));
    const nodes = sentence.map((text, index) => (index % 2 ? part("b", "", part("bdi", "", text)) : text));
    if (this.instruction.textContent !== sentence.join("")) this.instruction.replaceChildren(...nodes);
    const work = step?.kind === "compose" ? "Writing…" : "Checking…";
    write(this.copy, outputFor(view) && "Copy");
    const isBusy = step?.phase === "checking" && !isTheAgents(view);
    write(this.progress, isBusy ? `${progressOf(view)} · ${work}` : progressOf(view));
    write(this.example, valueFor(view));
    write(this.hint, hintOf(view));
    write(this.details, view.pilot?.approval?.details?.join("\n"));
    write(this.stop, step ? "Stop" : "Close");
    write(this.advice, step?.advice);
    const onward = goingOnOf(view) ?? advisedOf(view);
    write(this.follow, onward?.label);
    this.follow.value = onward?.button ?? "";
    write(this.briefing, briefingOf(view));
    const hasNoSkip = !step || view.paused || (step.kind === "note" && !step.is_reviewed);
    const skip = hasNoSkip ? undefined : step.is_reviewed ? "Next" : "Skip";
    write(this.skip, isTheAgents(view) ? declineOf(view) : skip);
    this.offerConfirmations(confirmationsOf(view));
    this.skip.value = step?.is_reviewed ? "forward" : "skip";
    this.back.hidden = !step || step.number === 1 || Boolean(view.paused) || isTheAgents(view);
    this.question.show(step);
    const offer = offerOf(view);
    write(this.offer, offer?.label);
    this.offer.value = offer?.button ?? "";
    this.offer.classList.toggle("primary", Boolean(offer?.isPrimary));
  }

  /** A button that is replaced between the press and the release is not clicked. */
  private offerConfirmations(choices: Choice[]): void {
    this.confirmations.hidden = choices.length === 0;
    if (this.confirmations.dataset.shown === JSON.stringify(choices)) return;
    this.confirmations.dataset.shown = JSON.stringify(choices);
    this.confirmations.replaceChildren(
      ...choices.map(({ label, isPrimary, option }) => {
        const choice = button(isPrimary ? "offer primary" : "item", "confirm", label);
        if (option !== undefined) choice.dataset.option = String(option);
        return choice;
      }),
    );
  }

  /** On the side of the target where it hides the fewest other controls, or in a corner if no side has room. */
  async place(target: Rect | undefined, controls: Rect[]): Promise<void> {
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const [right, bottom] = [innerWidth - width - 2 * EDGE, innerHeight - height - 2 * EDGE];
    const corners = [
      [right, bottom],
      [EDGE, bottom],
      [right, EDGE],
      [EDGE, EDGE],
    ].map((corner) => [...corner, width, height] as Rect);
    const hidden = (place: Rect) =>
      controls.filter((control) => !isEmpty(intersection(place, control))).length;
    const sides = target ? await this.beside(target) : [];
    const places = [sides, corners].flatMap((group) => group.toSorted((a, b) => hidden(a) - hidden(b)));
    const fits = ([x, y]: Rect) => x >= 0 && y >= 0 && x + width <= innerWidth && y + height <= innerHeight;
    const isClear = (place: Rect) => !target || isEmpty(intersection(place, grown(target, 6)));
    const [x, y] = places.find((place) => fits(place) && isClear(place)) ??
      places[sides.length] ?? [right, bottom];
    Object.assign(this.element.style, { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` });
  }

  /** Ahead of it first, since menus and suggestions open below. */
  private beside(target: Rect): Promise<Rect[]> {
    const isRightToLeft = getComputedStyle(document.body).direction === "rtl";
    const sides: Placement[] = isRightToLeft
      ? ["left", "top", "bottom", "right"]
      : ["right", "top", "bottom", "left"];
    const reference = { getBoundingClientRect: () => new DOMRect(...target) };
    const middleware = [offset(GAP), shift({ padding: EDGE, boundary: [] })];
    const places = sides.map(async (placement): Promise<Rect> => {
      const { x, y } = await computePosition(reference, this.element, {
        strategy: "fixed",
        placement,
        middleware,
      });
      return [x, y, this.element.offsetWidth, this.element.offsetHeight];
    });
    return Promise.all(places);
  }
}
