/** Shows a run in the page. The top document draws; a frame only tells it where its control is. */
import { grown, isEmpty, moved, type Rect } from "../../shared/geometry";
import type { Button } from "../../shared/messages";
import type { RunView } from "../../shared/protocol";
import { isAlive, send } from "../link";
import { IS_TOP, passSpotsUp, type Spot } from "../page/frames";
import type { Survey } from "../page/scan";
import { Card, part } from "./card";
import { guardPointer, Host } from "./host";
import { Spotter } from "./spotting";

// A screen reader announces only what changes in a region that it has already met.
const MEETING_MS = 100;

export class Overlay {
  /** For the target, and for where it is to be dropped. */
  private readonly spotters = [new Spotter(), new Spotter()] as const;
  private readonly parts?: { host: Host; rings: HTMLElement[]; card: Card };
  private drawn = "";
  private raisedAt?: number;

  constructor(
    private view: RunView,
    private readonly survey: () => Survey | undefined,
    private readonly stopping: AbortController,
  ) {
    if (IS_TOP) {
      const [host, rings, card] = [
        new Host(stopping.signal),
        [part("div", "ring"), part("div", "ring drop")],
        new Card(),
      ];
      host.stage.append(...rings, card.element);
      this.parts = { host, rings, card };
      guardPointer((event) => this.onButton(host.intercept(event)), stopping.signal);
    }
    this.follow();
  }

  show(view: RunView): void {
    this.view = view;
    for (const spotter of this.spotters) spotter.forget();
    this.drawn = "";
    // Chrome draws no frames for a cross-origin document that is out of view, so this has to scroll to it.
    const survey = !IS_TOP && this.survey();
    if (survey) this.spots(survey);
  }

  /** Resolves once that has been drawn. */
  async conceal(isHidden: boolean): Promise<void> {
    if (this.parts) this.parts.host.stage.style.opacity = isHidden ? "0" : "";
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  }

  /** Every frame, since no event tells of all the ways in which a control can move. */
  private readonly follow = () => {
    if (!isAlive()) this.stopping.abort();
    if (this.stopping.signal.aborted) return;
    requestAnimationFrame(this.follow);
    if (!document.body) return;
    const survey = this.survey();
    this.parts?.host.raise(survey?.shadowRoots ?? []);
    this.raisedAt ??= performance.now();
    if (performance.now() - this.raisedAt < MEETING_MS) return;
    const spots = survey ? this.spots(survey) : [];
    const picture = JSON.stringify([spots, innerWidth, innerHeight]);
    if (picture === this.drawn) return;
    this.drawn = picture;
    if (this.parts) this.draw(this.parts, spots);
    else passSpotsUp(spots);
  };

  private spots(survey: Survey): (Spot | undefined)[] {
    const [{ step }, [target, drop]] = [this.view, this.spotters];
    if (!step) return [];
    target.search(step);
    const area = step.area && IS_TOP && moved(grown(step.area, 2), [-scrollX, -scrollY]);
    const spot = step.highlight
      ? target.find(survey, step.highlight, step.number)
      : area
        ? { ref: "", box: area, seen: area }
        : undefined;
    return [spot, step.destination ? drop.find(survey, step.destination) : undefined];
  }

  private draw({ rings, card }: NonNullable<typeof this.parts>, spots: (Spot | undefined)[]): void {
    const seen = spots.map((spot): Rect | undefined => (spot && !isEmpty(spot.seen) ? spot.seen : undefined));
    for (const [index, ring] of rings.entries()) {
      const [left, top, width, height] = seen[index]?.map((length) => `${length}px`) ?? [];
      ring.style.display = left ? "block" : "none";
      Object.assign(ring.style, { left, top, width, height });
    }
    card.show(this.view);
    void card.place(seen[0], controlsAround(this.survey(), spots[0]));
  }

  private onButton(button: HTMLButtonElement | undefined): void {
    if (button) void send({ kind: "press", button: button.value as Button, step: this.view.step?.number });
  }
}

/** As they stood to the target at the last scan, which holds while they scroll with it. */
function controlsAround(survey: Survey | undefined, spot: Spot | undefined): Rect[] {
  const controls = [...(survey?.found.values() ?? [])].filter(({ isControl }) => isControl);
  const then = controls.find(({ facts }) => facts.ref === spot?.ref)?.facts.rect_px;
  if (!spot || !then) return [];
  const near = controls.filter(({ facts }) => Math.abs(facts.rect_px[1] - then[1]) < innerHeight);
  return near.map(({ facts }) => moved(facts.rect_px, [spot.box[0] - then[0], spot.box[1] - then[1]]));
}
