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

  /** `onResize` is called when the picture has come. */
  constructor(private readonly onResize: () => void) {
    this.picture.hidden = true;
  }

  show(step: StepView | undefined): void {
    const candidates = step?.candidates ?? [];
    const listed = JSON.stringify(candidates);
    if (listed !== this.listed) this.candidates.replaceChildren(...candidates.map(rowOf));
    this.listed = listed;
    this.candidates.hidden = candidates.length === 0;
    if (step?.recorded?.path !== this.pictured) void this.fetch(step?.recorded);
  }

  /** Onto a canvas, since the page's Content Security Policy may refuse an image. */
  private async fetch(recorded: RecordedPicture | undefined): Promise<void> {
    this.pictured = recorded?.path;
    this.picture.hidden = true;
    const address = recorded && (await send<string>({ kind: "picture" }));
    if (!address) return;
    const bytes = Uint8Array.from(atob(address.slice(address.indexOf(",") + 1)), (each) =>
      each.charCodeAt(0),
    );
    const image = await createImageBitmap(new Blob([bytes]));
    if (recorded.path !== this.pictured) return;
    Object.assign(this.canvas, { width: image.width, height: image.height });
    this.canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(image);
    this.picture.hidden = false;
    this.onResize();
  }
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
