/** Shows a run in the page. The top document draws; a frame only tells it where its control is. */
import { isEmpty, type Rect } from "../../shared/geometry";
import type { Button } from "../../shared/messages";
import type { RunView } from "../../shared/protocol";
import { isAlive, send } from "../link";
import { IS_TOP, passSpotUp, type Spot } from "../page/frames";
import type { Survey } from "../page/scan";
import { Card, part } from "./card";
import { guardPointer, Host } from "./host";
import { Spotter } from "./spotting";

export class Overlay {
  private readonly spotter = new Spotter();
  private readonly parts?: { host: Host; ring: HTMLElement; card: Card };
  private drawn = "";

  constructor(
    private view: RunView,
    private readonly survey: () => Survey | undefined,
    private readonly stopping: AbortController,
  ) {
    if (IS_TOP) {
      const [host, ring, card] = [new Host(stopping.signal), part("div", "ring"), new Card()];
      host.stage.append(ring, card.element);
      this.parts = { host, ring, card };
      guardPointer((event) => this.onButton(host.intercept(event)), stopping.signal);
    }
    this.show(view);
    this.follow();
  }

  show(view: RunView): void {
    this.view = view;
    this.parts?.card.show(view);
    this.drawn = "";
  }

  /** Every frame, since no event tells of all the ways in which a control can move. */
  private readonly follow = () => {
    if (!isAlive()) this.stopping.abort();
    if (this.stopping.signal.aborted) return;
    requestAnimationFrame(this.follow);
    if (!document.body) return;
    const [survey, { step }] = [this.survey(), this.view];
    const spot =
      survey && step?.highlight ? this.spotter.find(survey, step.highlight, step.number) : undefined;
    this.parts?.host.raise(survey?.shadowRoots ?? []);
    const picture = JSON.stringify([spot, innerWidth, innerHeight]);
    if (picture !== this.drawn) this.draw(spot);
    this.drawn = picture;
  };

  private draw(spot: Spot | undefined): void {
    if (!this.parts) {
      passSpotUp(spot);
      return;
    }
    const { ring, card } = this.parts;
    const seen: Rect | undefined = spot && !isEmpty(spot.seen) ? spot.seen : undefined;
    ring.hidden = !seen;
    if (seen) {
      const [left, top, width, height] = seen.map((length) => `${length}px`);
      Object.assign(ring.style, { left, top, width, height });
    }
    void card.place(seen);
  }

  private onButton(button: HTMLButtonElement | undefined): void {
    if (button) void send({ kind: "press", button: button.value as Button, step: this.view.step?.number });
  }
}
