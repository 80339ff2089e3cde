/** The part of the card for an uncertain control: its candidates, or its recorded screenshot. */
import type { CandidateView, RecordedPicture, StepView } from "../../shared/protocol";
import { candidateDetail, candidateName, recordedCaption } from "../../shared/wording";
import { send } from "../messaging";
import { createButton, createElement } from "./elements";

export class CandidateList {
  readonly candidates = createElement("div", "candidates");
  private readonly canvas = createElement("canvas", "");
  readonly picture = createElement(
    "figure",
    "picture",
    this.canvas,
    createElement("figcaption", "", recordedCaption()),
  );
  private listKey?: string;
  private picturePath?: string;

  constructor() {
    this.picture.hidden = true;
  }

  show(step: StepView | undefined): void {
    const candidates = step?.candidates ?? [];
    const listKey = JSON.stringify(candidates);
    if (listKey !== this.listKey) this.candidates.replaceChildren(...candidates.map(rowOf));
    this.listKey = listKey;
    this.candidates.hidden = candidates.length === 0;
    // With a picture as well, the card would cover the candidates. The panel shows both.
    const recorded = candidates.length > 0 ? undefined : step?.recorded;
    if (recorded?.path !== this.picturePath) void this.fetch(recorded);
  }

  /** Draw the recorded screenshot on a canvas, since the page's Content Security Policy may refuse an image. */
  private async fetch(recorded: RecordedPicture | undefined): Promise<void> {
    this.picturePath = recorded?.path;
    this.picture.hidden = !recorded;
    if (!recorded) return;
    // Size the canvas at once, or the button below it would move from under the pointer.
    Object.assign(this.canvas, { width: recorded.view[2], height: recorded.view[3] });
    const address = await send<string>({ kind: "picture" });
    const image = address && (await imageAt(address));
    if (recorded.path !== this.picturePath) return;
    if (image) this.canvas.getContext("2d")?.drawImage(image, 0, 0);
    this.picture.hidden = !image;
  }
}

function imageAt(dataUrl: string): Promise<ImageBitmap> {
  const bytes = Uint8Array.from(atob(dataUrl.slice(dataUrl.indexOf(",") + 1)), (each) => each.charCodeAt(0));
  return createImageBitmap(new Blob([bytes]));
}

function rowOf(candidate: CandidateView): HTMLButtonElement {
  const words = createElement(
    "span",
    "",
    createElement("bdi", "name", candidateName(candidate)),
    createElement("bdi", "", candidateDetail(candidate)),
  );
  return createButton(
    "candidate",
    candidate.ref,
    createElement("span", "number", String(candidate.number)),
    words,
  );
}
