/** Shows a run in the page. The top document draws, and a frame only reports its control's position. */

import { copyNow } from "../../shared/clipboard";
import {
  boundingRect,
  centre,
  contains,
  inflate,
  isEmpty,
  type Rect,
  translate,
} from "../../shared/geometry";
import type { Button } from "../../shared/messages";
import type { RunView } from "../../shared/protocol";
import { outputFor } from "../../shared/wording";
import type { Watcher } from "../capture/watcher";
import { isAlive, send } from "../messaging";
import { boxOf } from "../scan/boxes";
import type { ElementScan } from "../scan/element-scan";
import { nameCellOf } from "../scan/facts";
import { type ControlPosition, IS_TOP, sendPositionsToParent } from "../scan/frames";
import { Card } from "./card";
import { createElement } from "./elements";
import { interceptPointer, OverlayHost } from "./host";
import { ControlLocator } from "./locator";
import { Pointing } from "./pointing";
import { RepairScreenshot } from "./repair-screenshot";
import { RowSearch } from "./row-search";

// A screen reader announces changes only in a live region that it has already seen.
const LIVE_REGION_DELAY_MS = 100;
// No event covers all the ways in which a control can move, so its place is polled: on every frame after it
// has moved or the person has acted, and otherwise slowly, since frames keep the processor awake.
const LIVELY_MS = 400;
const IDLE_POLL_MS = 100;
const WAKING_EVENTS = [
  "scroll",
  "wheel",
  "resize",
  "pointerover",
  "pointerdown",
  "keydown",
  "animationstart",
  "transitionrun",
];
// The classes of the rings before the candidates', in the order of `positions`.
const RING_CLASSES = ["target", "drop", "drop aim"];

export class Overlay {
  private readonly target = new ControlLocator();
  private readonly drop = new ControlLocator(true);
  private readonly candidates: ControlLocator[] = [];
  private readonly repairScreenshot = new RepairScreenshot();
  private readonly rowSearch = new RowSearch(() => this.watcher());
  private readonly pointing: Pointing;
  private readonly ui?: { host: OverlayHost; rings: HTMLElement; card: Card };
  private drawn = "";
  private raisedAt?: number;
  private livelyUntil = 0;
  private idleTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private view: RunView,
    private readonly watcher: () => Watcher | undefined,
    private readonly controller: AbortController,
  ) {
    if (IS_TOP) {
      const [host, rings, card] = [
        new OverlayHost(controller.signal),
        createElement("div", "rings"),
        new Card(),
      ];
      host.stage.append(rings, card.element);
      this.ui = { host, rings, card };
      interceptPointer((event) => this.onButton(host.intercept(event)), controller.signal);
    }
    this.pointing = new Pointing(() => this.view.step, watcher, controller.signal);
    for (const type of WAKING_EVENTS)
      addEventListener(type, this.wake, { capture: true, passive: true, signal: controller.signal });
    this.wake();
    this.poll();
  }

  show(view: RunView): void {
    this.view = view;
    this.repairScreenshot.setStep(view.step);
    this.rowSearch.setStep(view.step);
    for (const locator of [this.target, this.drop, ...this.candidates]) locator.reset();
    this.drawn = "";
    this.wake();
    // Chrome draws no frames for a cross-origin document that is out of view, so this has to scroll to it.
    const scan = !IS_TOP && this.watcher()?.scan;
    if (scan) this.positions(scan);
    if (IS_TOP) this.update();
  }

  /** Hide or show the overlay, and resolve once that has been painted. */
  async setHidden(isHidden: boolean): Promise<void> {
    if (this.ui) this.ui.host.stage.style.opacity = isHidden ? "0" : "";
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  }

  private readonly wake = () => {
    this.livelyUntil = performance.now() + LIVELY_MS;
    if (this.idleTimer !== undefined) this.pollAtNextFrame();
  };

  private readonly pollAtNextFrame = () => {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
    requestAnimationFrame(this.poll);
  };

  private readonly poll = () => {
    if (!isAlive()) this.controller.abort();
    if (this.controller.signal.aborted) return;
    if (performance.now() < this.livelyUntil) this.pollAtNextFrame();
    else this.idleTimer = setTimeout(this.pollAtNextFrame, IDLE_POLL_MS);
    this.update();
  };

  private update(): void {
    if (!document.body) return;
    const watcher = this.watcher();
    const scan = watcher?.scan;
    this.ui?.host.showOnTop(scan?.shadowRoots ?? []);
    this.raisedAt ??= performance.now();
    if (performance.now() - this.raisedAt < LIVE_REGION_DELAY_MS) return;
    const positions = scan ? this.positions(scan) : [];
    if (watcher) this.repairScreenshot.sendWhenStill(positions, watcher);
    const key = JSON.stringify([positions, innerWidth, innerHeight, this.repairScreenshot.isAwaited]);
    if (key === this.drawn) return;
    this.drawn = key;
    this.wake();
    if (this.ui) this.draw(this.ui, positions);
    else sendPositionsToParent(positions);
  }

  /** Return the positions of the target, its drop zone, the hovered control and then the candidates. */
  private positions(scan: ElementScan): (ControlPosition | undefined)[] {
    const { step } = this.view;
    if (!step) return [];
    if (!(step.seek_row || this.watcher()?.isSearching)) this.target.scrollToRecorded(step);
    const area = step.area && IS_TOP && translate(inflate(step.area, 2), [-scrollX, -scrollY]);
    const position = step.highlight
      ? this.target.find(
          scan,
          step.highlight,
          `${step.number} ${this.view.turn} ${step.picked && step.highlight}`,
        )
      : area
        ? { ref: "", box: area, seen: area }
        : undefined;
    const candidates = (step.candidates ?? []).map(({ ref }, index) => {
      this.candidates[index] ??= new ControlLocator();
      return this.candidates[index].find(scan, ref, index === 0 ? String(step.number) : undefined);
    });
    const drop = step.destination ? this.drop.find(scan, step.destination) : undefined;
    return [position, drop, this.pointing.hoveredPosition(scan), ...candidates];
  }

  private draw(
    { host, rings, card }: NonNullable<typeof this.ui>,
    positions: (ControlPosition | undefined)[],
  ): void {
    const [{ step }, scan] = [this.view, this.watcher()?.scan];
    const seen = positions.map((position): Rect | undefined =>
      position && !isEmpty(position.seen) ? position.seen : undefined,
    );
    host.stage.classList.toggle("withheld", this.repairScreenshot.isAwaited);
    for (let index = 0; index < Math.max(seen.length, rings.children.length); index++) {
      const className = `ring ${RING_CLASSES[index] ?? "drop offered"}`;
      const ring = (rings.children[index] ??
        rings.appendChild(createElement("div", className))) as HTMLElement;
      const [left, top, width, height] = seen[index]?.map((length) => `${length}px`) ?? [];
      Object.assign(ring.style, { left, top, width, height, display: left ? "block" : "none" });
      ring.dataset.number = String(step?.candidates?.[index - RING_CLASSES.length]?.number ?? "");
    }
    card.show(this.view);
    const candidateBoxes = seen.slice(RING_CLASSES.length).filter((each) => each !== undefined);
    if (candidateBoxes.length > 0) void card.place(candidateBoxes.reduce(boundingRect), candidateBoxes);
    else if (step?.area && seen[0]) {
      const names = rowNamesIn(seen[0], scan);
      void card.place(seen[0], [...controlsIn(scan), ...names], names);
    } else {
      const controls = step?.recorded ? controlsIn(scan) : controlsAround(scan, positions[0]);
      void card.place(seen[0], controls, seen[0] ? rowNamesIn(seen[0], scan) : []);
    }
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

/** Return the cells that name the rows of the highlighted controls, by which the person tells them apart. */
function rowNamesIn(highlight: Rect, scan: ElementScan | undefined): Rect[] {
  const inRows = [...(scan?.elements.values() ?? [])].filter(({ facts }) => facts.row);
  const offered = inRows.filter(({ rendered }) => contains(highlight, centre(boxOf(rendered))));
  return [...new Set(offered.flatMap(({ rendered }) => nameCellOf(rendered) ?? []))].map(boxOf);
}

/** Return every control's rectangle, since the person may have to point at any of them. */
function controlsIn(scan: ElementScan | undefined): Rect[] {
  return [...(scan?.elements.values() ?? [])].flatMap(({ isControl, facts }) =>
    isControl ? [facts.rect_px] : [],
  );
}

/** Return the controls and dialogs near the target, shifted by as much as it has moved since the last scan. */
function controlsAround(scan: ElementScan | undefined, position: ControlPosition | undefined): Rect[] {
  const controls = [...(scan?.elements.values() ?? [])].filter(
    ({ isControl, facts }) => isControl || /dialog$/.test(facts.role ?? ""),
  );
  const then = controls.find(({ facts }) => facts.ref === position?.ref)?.facts.rect_px;
  if (!position || !then) return [];
  const near = controls.filter(({ facts }) => Math.abs(facts.rect_px[1] - then[1]) < innerHeight);
  return near.map(({ facts }) =>
    translate(facts.rect_px, [position.box[0] - then[0], position.box[1] - then[1]]),
  );
}
