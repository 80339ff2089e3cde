/** Shows a run in the page. The top document draws; a frame only tells it where its control is. */
import { copyNow } from "../../shared/clipboard";
import { grown, hull, isEmpty, moved, type Rect } from "../../shared/geometry";
import type { Button } from "../../shared/messages";
import type { RunView } from "../../shared/protocol";
import { outputFor } from "../../shared/wording";
import { isAlive, send } from "../link";
import { IS_TOP, passSpotsUp, type Spot } from "../page/frames";
import type { Survey } from "../page/scan";
import type { Watcher } from "../watcher";
import { Card } from "./card";
import { Describing } from "./describing";
import { guardPointer, Host } from "./host";
import { part } from "./parts";
import { Pointing } from "./pointing";
import { Spotter } from "./spotting";

// A screen reader announces only what changes in a region that it has already met.
const MEETING_MS = 100;
// Of the rings before the candidates', in the order of their spots.
const LOOKS = ["target", "drop", "drop aim"];

export class Overlay {
  private readonly target = new Spotter();
  private readonly drop = new Spotter(true);
  private readonly candidates: Spotter[] = [];
  private readonly describing = new Describing();
  private readonly pointing: Pointing;
  private readonly parts?: { host: Host; rings: HTMLElement; card: Card };
  private drawn = "";
  private raisedAt?: number;

  constructor(
    private view: RunView,
    private readonly watcher: () => Watcher | undefined,
    private readonly stopping: AbortController,
  ) {
    if (IS_TOP) {
      const [host, rings, card] = [new Host(stopping.signal), part("div", "rings"), new Card()];
      host.stage.append(rings, card.element);
      this.parts = { host, rings, card };
      guardPointer((event) => this.onButton(host.intercept(event)), stopping.signal);
    }
    this.pointing = new Pointing(() => this.view.step, watcher, stopping.signal);
    this.follow();
  }

  show(view: RunView): void {
    this.view = view;
    this.describing.follow(view.step);
    for (const spotter of [this.target, this.drop, ...this.candidates]) spotter.forget();
    this.drawn = "";
    // Chrome draws no frames for a cross-origin document that is out of view, so this has to scroll to it.
    const survey = !IS_TOP && this.watcher()?.survey;
    if (survey) this.spots(survey);
    if (IS_TOP) this.update();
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
    this.update();
  };

  private update(): void {
    if (!document.body) return;
    const watcher = this.watcher();
    const survey = watcher?.survey;
    this.parts?.host.raise(survey?.shadowRoots ?? []);
    this.raisedAt ??= performance.now();
    if (performance.now() - this.raisedAt < MEETING_MS) return;
    const spots = survey ? this.spots(survey) : [];
    if (watcher) this.describing.look(spots, watcher);
    const picture = JSON.stringify([spots, innerWidth, innerHeight, this.describing.isAwaited]);
    if (picture === this.drawn) return;
    this.drawn = picture;
    if (this.parts) this.draw(this.parts, spots);
    else passSpotsUp(spots);
  }

  /** The target, where it is to be dropped, what is being pointed at, and then the candidates. */
  private spots(survey: Survey): (Spot | undefined)[] {
    const { step } = this.view;
    if (!step) return [];
    this.target.search(step);
    const area = step.area && IS_TOP && moved(grown(step.area, 2), [-scrollX, -scrollY]);
    const spot = step.highlight
      ? this.target.find(survey, step.highlight, `${step.number} ${step.picked && step.highlight}`)
      : area
        ? { ref: "", box: area, seen: area }
        : undefined;
    const candidates = (step.candidates ?? []).map(({ ref }, index) => {
      this.candidates[index] ??= new Spotter();
      return this.candidates[index].find(survey, ref, index === 0 ? String(step.number) : undefined);
    });
    const drop = step.destination ? this.drop.find(survey, step.destination) : undefined;
    return [spot, drop, this.pointing.spot(survey), ...candidates];
  }

  private draw({ host, rings, card }: NonNullable<typeof this.parts>, spots: (Spot | undefined)[]): void {
    const [{ step }, survey] = [this.view, this.watcher()?.survey];
    const seen = spots.map((spot): Rect | undefined => (spot && !isEmpty(spot.seen) ? spot.seen : undefined));
    host.stage.classList.toggle("withheld", this.describing.isAwaited);
    for (let index = 0; index < Math.max(seen.length, rings.children.length); index++) {
      const look = `ring ${LOOKS[index] ?? "drop rival"}`;
      const ring = (rings.children[index] ?? rings.appendChild(part("div", look))) as HTMLElement;
      const [left, top, width, height] = seen[index]?.map((length) => `${length}px`) ?? [];
      Object.assign(ring.style, { left, top, width, height, display: left ? "block" : "none" });
      ring.dataset.number = String(step?.candidates?.[index - LOOKS.length]?.number ?? "");
    }
    card.show(this.view);
    const rivals = seen.slice(LOOKS.length).filter((each) => each !== undefined);
    if (rivals.length > 0) void card.place(rivals.reduce(hull), rivals);
    else void card.place(seen[0], step?.recorded ? controlsIn(survey) : controlsAround(survey, spots[0]));
  }

  private onButton(button: HTMLButtonElement | undefined): void {
    if (!button) return;
    const [step, option] = [
      this.view.step?.number,
      button.dataset.option ? Number(button.dataset.option) : undefined,
    ];
    const approval = this.view.pilot?.approval?.id;
    if (button.value === "copy")
      copyNow({ "text/plain": this.view.step?.value ?? "", "text/html": outputFor(this.view)?.html ?? "" });
    else if (step && button.matches(".candidate")) void send({ kind: "choose", ref: button.value, step });
    else void send({ kind: "press", button: button.value as Button, step, option, approval });
  }
}

/** Any of them may be the one to point at. */
function controlsIn(survey: Survey | undefined): Rect[] {
  return [...(survey?.found.values() ?? [])].flatMap(({ isControl, facts }) =>
    isControl ? [facts.rect_px] : [],
  );
}

/** As they stood to the target at the last scan, which holds while they scroll with it. A dialog counts as one. */
function controlsAround(survey: Survey | undefined, spot: Spot | undefined): Rect[] {
  const controls = [...(survey?.found.values() ?? [])].filter(
    ({ isControl, facts }) => isControl || /dialog$/.test(facts.role ?? ""),
  );
  const then = controls.find(({ facts }) => facts.ref === spot?.ref)?.facts.rect_px;
  if (!spot || !then) return [];
  const near = controls.filter(({ facts }) => Math.abs(facts.rect_px[1] - then[1]) < innerHeight);
  return near.map(({ facts }) => moved(facts.rect_px, [spot.box[0] - then[0], spot.box[1] - then[1]]));
}
