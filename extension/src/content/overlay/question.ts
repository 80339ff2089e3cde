/** The part of the card for a control that is in doubt: its candidates, or what it looked like. */
import type { CandidateView, RecordedPicture, StepView } from "../../shared/protocol";
import { detailOf, nameOf, RECORDED } from "../../shared/wording";
import { send } from "../link";
import { button, part } from "./parts";

export class Question {
  readonly candidates = part("div", "candidates");
  private readonly canvas = part("canvas", "");
  readonly picture = part("figure", "picture", this.canvas, part("figcaption", "", RECORDED));
  private listed?: string;
  private pictured?: string;

  constructor() {
    this.picture.hidden = true;
  }

  show(step: StepView | undefined): void {
    const candidates = step?.candidates ?? [];
    const listed = JSON.stringify(candidates);
    if (listed !== this.listed) this.candidates.replaceChildren(...candidates.map(rowOf));
    this.listed = listed;
    this.candidates.hidden = candidates.length === 0;
    // With a picture as well, the card would cover the candidates. The panel shows both.
    const recorded = candidates.length > 0 ? undefined : step?.recorded;
    if (recorded?.path !== this.pictured) void this.fetch(recorded);
  }

  /** Onto a canvas, since the page's Content Security Policy may refuse an image. */
  private async fetch(recorded: RecordedPicture | undefined): Promise<void> {
    this.pictured = recorded?.path;
    this.picture.hidden = !recorded;
    if (!recorded) return;
    // It takes its room at once, or the button below it would move from under the pointer.
    Object.assign(this.canvas, { width: recorded.view[2], height: recorded.view[3] });
    const address = await send<string>({ kind: "picture" });
    const image = address && (await imageAt(address));
    if (recorded.path !== this.pictured) return;
    if (image) this.canvas.getContext("2d")?.drawImage(image, 0, 0);
    this.picture.hidden = !image;
  }
}

function imageAt(dataUrl: string): Promise<ImageBitmap> {
  const bytes = Uint8Array.from(atob(dataUrl.slice(dataUrl.indexOf(",") + 1)), (each) => each.charCodeAt(0));
  return createImageBitmap(new Blob([bytes]));
}

function rowOf(candidate: CandidateView): HTMLButtonElement {
  const words = part(
    "span",
    "",
    part("bdi", "name", nameOf(candidate)),
    part("bdi", "", detailOf(candidate)),
  );
  return button("candidate", candidate.ref, part("span", "number", String(candidate.number)), words);
}
