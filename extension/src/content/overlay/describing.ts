/** Has a control photographed before it is used, in case it becomes a repair. */
import type { StepView } from "../../shared/protocol";
import { send } from "../link";
import type { Spot } from "../page/frames";
import type { Watcher } from "../watcher";

// Scrolling to the control has ended when it has kept its place for this long.
const STILL_MS = 120;
// The person waits no longer than this for a picture that may never come.
const WAIT_MS = 2500;

export class Describing {
  private wanted?: { key: string; ref: string; step: number; since: number; isSent?: boolean };
  private place = { key: "", since: 0 };

  follow(step: StepView | undefined): void {
    const key = `${step?.number} ${step?.describe}`;
    if (key === this.wanted?.key) return;
    this.wanted = step?.describe
      ? { key, ref: step.describe, step: step.number, since: performance.now() }
      : undefined;
  }

  /** The overlay has to be out of the picture. Shown and then hidden, it would blink. */
  get isAwaited(): boolean {
    return this.wanted !== undefined && performance.now() - this.wanted.since < WAIT_MS;
  }

  /** Call it for every frame that is drawn. Only the document that has the control speaks. */
  look(spots: (Spot | undefined)[], watcher: Watcher): void {
    const { wanted } = this;
    if (!wanted || wanted.isSent) return;
    const [spot, now] = [spots.find((each) => each?.ref === wanted.ref), performance.now()];
    const key = `${wanted.key} ${spot?.seen}`;
    if (key !== this.place.key) this.place = { key, since: now };
    if (!spot?.seen[2] || !spot.seen[3] || now - this.place.since < STILL_MS) return;
    wanted.isSent = true;
    const reading = watcher.read();
    const found = [...reading.survey.found.values()].find(({ facts }) => facts.ref === wanted.ref);
    if (!found) return;
    void send({ kind: "describe", moment: watcher.momentOf(reading, found.element), step: wanted.step });
  }
}
