/** The card that shows a step's instruction and buttons beside the highlight. */

import { computePosition, offset, type Placement, shift } from "@floating-ui/dom";
import { createFormatted } from "../../shared/formatted";
import { boundingRect, inflate, intersection, isEmpty, type Rect } from "../../shared/geometry";
import { t } from "../../shared/i18n";
import type { RunView } from "../../shared/protocol";
import {
  adviceButton,
  approvalLines,
  type ButtonSpec,
  briefingText,
  confirmButtons,
  declineLabel,
  endingText,
  hintText,
  isAgentStep,
  outputFor,
  progressText,
  resumeAutopilotButton,
  splitQuotes,
  stepButton,
  valueText,
} from "../../shared/wording";
import { CandidateList } from "./candidates";
import { createButton, createElement, setText } from "./elements";

const GAP = 18;
const EDGE = 12;

export class Card {
  private readonly progress = createElement("span", "progress");
  private readonly instruction = Object.assign(createElement("div", "instruction prose"), { dir: "auto" });
  private shownInstruction = "";
  private readonly example = createElement("p", "example");
  private readonly hint = createElement("p", "hint");
  private readonly details = createElement("p", "example details");
  private readonly advice = createElement("p", "example advice");
  private readonly briefing = createElement("p", "example briefing");
  private readonly confirmations = createElement("div", "replies");
  private readonly back = createButton("", "back", t("Back"));
  private readonly nextButton = createButton("offer", "follow");
  private readonly skip = createButton("", "skip", t("Skip"));
  private readonly stop = createButton("", "stop", t("Stop"));
  private readonly copy = createButton("offer primary", "copy");
  private readonly stepButton = createButton("offer", "");
  private readonly text = createElement(
    "div",
    "words",
    this.instruction,
    this.example,
    this.briefing,
    this.details,
    this.hint,
    this.advice,
  );
  private readonly candidateList = new CandidateList();
  readonly element = createElement(
    "div",
    "card",
    createElement("header", "", this.progress, this.back, this.skip, this.stop),
    this.text,
  );

  constructor() {
    this.element.append(
      this.candidateList.candidates,
      this.candidateList.picture,
      this.copy,
      this.confirmations,
      this.stepButton,
      this.nextButton,
    );
    Object.assign(this.element, { role: "region", ariaLabel: "Stepmark" });
    Object.assign(this.text, { role: "status", ariaAtomic: "true" });
  }

  show(view: RunView): void {
    const { step } = view;
    const sentence = splitQuotes(step?.instruction ?? endingText(view));
    const nodes = sentence.map((text, index) =>
      index % 2 ? createElement("b", "", createElement("bdi", "", text)) : text,
    );
    const shown = JSON.stringify(step?.formatted ?? sentence);
    if (this.shownInstruction !== shown)
      this.instruction.replaceChildren(...(step?.formatted?.map(createFormatted) ?? nodes));
    this.shownInstruction = shown;
    const work = step?.kind === "compose" ? t("Writing…") : t("Checking…");
    setText(this.copy, outputFor(view) && t("Copy"));
    const isBusy = step?.phase === "checking" && !isAgentStep(view);
    setText(this.progress, isBusy ? `${progressText(view)} · ${work}` : progressText(view));
    setText(this.example, valueText(view));
    setText(this.hint, hintText(view));
    setText(this.details, approvalLines(view).join("\n"));
    setText(this.stop, step ? t("Stop") : t("Close"));
    setText(this.advice, step?.advice);
    const next = resumeAutopilotButton(view) ?? adviceButton(view);
    setText(this.nextButton, next?.label);
    this.nextButton.value = next?.button ?? "";
    setText(this.briefing, briefingText(view));
    const hasNoSkip = !step || view.paused || (step.kind === "note" && !step.is_reviewed);
    const skip = hasNoSkip ? undefined : step.is_reviewed ? t("Next") : t("Skip");
    setText(this.skip, isAgentStep(view) ? declineLabel(view) : skip);
    this.showConfirmations(confirmButtons(view));
    this.skip.value = step?.is_reviewed ? "forward" : "skip";
    this.back.hidden = !step || step.number === 1 || Boolean(view.paused) || isAgentStep(view);
    this.candidateList.show(step);
    const spec = stepButton(view);
    setText(this.stepButton, spec?.label);
    this.stepButton.value = spec?.button ?? "";
    this.stepButton.classList.toggle("primary", Boolean(spec?.isPrimary));
  }

  /** Render the confirm buttons, only if they changed: one replaced between press and release loses the click. */
  private showConfirmations(choices: ButtonSpec[]): void {
    this.confirmations.hidden = choices.length === 0;
    if (this.confirmations.dataset.shown === JSON.stringify(choices)) return;
    this.confirmations.dataset.shown = JSON.stringify(choices);
    this.confirmations.replaceChildren(
      ...choices.map(({ label, isPrimary, option }) => {
        const choice = createButton(isPrimary ? "offer primary" : "item", "confirm", label);
        if (option !== undefined) choice.dataset.option = String(option);
        return choice;
      }),
    );
  }

  /**
   * Position the card on the target's side where it hides the fewest controls, or in a corner if none has room.
   *
   * It covers `names` only if there is no other place.
   */
  async place(target: Rect | undefined, controls: Rect[], names: Rect[] = []): Promise<void> {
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
    const around = target ? [target, ...(names.length > 0 ? [names.reduce(boundingRect, target)] : [])] : [];
    const sides = (await Promise.all(around.map((each) => this.beside(each)))).flat();
    const places = [sides, corners].flatMap((group) => group.toSorted((a, b) => hidden(a) - hidden(b)));
    const fits = ([x, y]: Rect) => x >= 0 && y >= 0 && x + width <= innerWidth && y + height <= innerHeight;
    const isClear = (place: Rect) => !target || isEmpty(intersection(place, inflate(target, 6)));
    const free = places.filter((place) => fits(place) && isClear(place));
    const [x, y] = free.find((place) => names.every((name) => isEmpty(intersection(place, name)))) ??
      free[0] ??
      places[sides.length] ?? [right, bottom];
    Object.assign(this.element.style, { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` });
  }

  /** Return the card's rectangle on each side of the target. Inline end comes first, since menus open below. */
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
