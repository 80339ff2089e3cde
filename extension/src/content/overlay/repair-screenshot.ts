/** Has a control captured before it is used, in case it becomes a repair. */
import type { StepView } from "../../shared/protocol";
import type { Watcher } from "../capture/watcher";
import { send } from "../messaging";
import type { ControlPosition } from "../scan/frames";

// Scrolling to the control has ended when it has kept its place for this long.
const STILL_MS = 120;
// The overlay stays hidden no longer than this for a screenshot that may never come.
const TIMEOUT_MS = 2500;

export class RepairScreenshot {
  private wanted?: { key: string; ref: string; step: number; since: number; isSent?: boolean };
  private place = { key: "", since: 0 };

  setStep(step: StepView | undefined): void {
    const key = `${step?.number} ${step?.describe}`;
    if (key === this.wanted?.key) return;
    this.wanted = step?.describe
      ? { key, ref: step.describe, step: step.number, since: performance.now() }
      : undefined;
  }

  /** Whether to keep the overlay hidden for the screenshot. Shown and then hidden, it would blink. */
  get isAwaited(): boolean {
    return this.wanted !== undefined && performance.now() - this.wanted.since < TIMEOUT_MS;
  }

  /** Ask for the screenshot once the control is still. Call it on every frame; only the control's document sends. */
  sendWhenStill(positions: (ControlPosition | undefined)[], watcher: Watcher): void {
    const { wanted } = this;
    if (!wanted || wanted.isSent) return;
    const [position, now] = [positions.find((each) => each?.ref === wanted.ref), performance.now()];
    const key = `${wanted.key} ${position?.seen}`;
    if (key !== this.place.key) this.place = { key, since: now };
    if (!position?.seen[2] || !position.seen[3] || now - this.place.since < STILL_MS) return;
    wanted.isSent = true;
    const reading = watcher.read();
    const found = reading.scan.byRef(wanted.ref);
    if (!found) return;
    void send({ kind: "describe", snapshot: watcher.snapshotOf(reading, found.element), step: wanted.step });
  }
}
