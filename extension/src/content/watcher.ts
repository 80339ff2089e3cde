/** Watches one document while it is recorded or guided, and reports its screens and actions in their true order. */
import { intersection, isEmpty, type Point, type Rect } from "../shared/geometry";
import { newId } from "../shared/ids";
import type { Action, Layout, Moment } from "../shared/messages";
import { isAlive, send } from "./link";
import { placementOf, viewportRect } from "./page/boxes";
import { Changes } from "./page/changes";
import { documentIn, IS_TOP, meetFrames } from "./page/frames";
import { tidy } from "./page/names";
import { DOCUMENT } from "./page/refs";
import { type Found, Survey } from "./page/scan";
import { targetOf } from "./page/target";
import { privateRegions } from "./privacy/regions";
import { maskUrl } from "./privacy/secrets";

// A click waits for a scan only if that takes less than this, or if it cannot be described without one.
const QUICK_SCAN_MS = 8;
// A page that sets a field this soon after an action is reacting to it.
const REACTION_MS = 100;

export type Details = Omit<Action, "id" | "timestamp" | "type" | "moment">;

/** A listener that may hold an action back until it knows what it was. */
export interface Holder {
  /** Something else is about to be done, or the page is going. */
  finish?(leaving: boolean): void;
  /** This scan is about to be reported. */
  beforeScreen?(survey: Survey): void;
  /** While true, the page's changes belong to an action that has not been reported. */
  isBusy?(): boolean;
}

interface Reading {
  survey: Survey;
  layout: Layout;
  milliseconds: number;
  reported: boolean;
}

export class Watcher {
  readonly holders: Holder[] = [];
  readonly changes: Changes;
  readonly signal: AbortSignal;
  /** The action that was reported last, and the control that it was done to. */
  last?: { action: Action; element?: Element };
  /** The last one that was prepared. */
  moment?: Moment;
  private readonly adopted = new WeakSet<Element>();
  private readonly subjects = new WeakMap<Moment, Element>();
  private reading?: Reading;
  private owesScreen = true;

  constructor(
    readonly isRecording: boolean,
    private readonly stopping: AbortController,
  ) {
    const { signal } = stopping;
    this.signal = signal;
    this.changes = new Changes(() => this.onSettled(), signal);
    meetFrames(() => this.changes.touch(), signal);
    addEventListener("pagehide", () => this.finish(true), { capture: true, signal });
    this.changes.expect();
  }

  /** For what a person does, ahead of the page's own listeners. */
  on<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void): void {
    addEventListener(type, listener, { capture: true, signal: this.signal });
  }

  get isReacting(): boolean {
    return Date.now() - (this.last?.action.timestamp ?? 0) < REACTION_MS;
  }

  get survey(): Survey | undefined {
    return this.reading?.survey;
  }

  /**
   * Call just before an action: reports all that came before it, and has the page photographed.
   *
   * `isLate` says that the control has its new value already, so a scan would not show the page as it was.
   */
  prepare(element?: Element, point?: Point, isLate = false): Moment {
    this.finish(false);
    const { reading } = this;
    const isKnown = !element || reading?.survey.found.has(element);
    const isCheap = reading && reading.milliseconds < QUICK_SCAN_MS && !isLate;
    if (!isKnown) this.changes.touch();
    if (!reading || !isKnown || this.owesScreen || isCheap) {
      if (element && !this.read().survey.found.has(element)) {
        this.adopted.add(element);
        this.changes.touch();
      }
      this.reportScreen();
    }
    const found = element && this.reading?.survey.found.get(element);
    const { layout } = this.reading ?? this.read();
    const moment = {
      id: newId(),
      layout: { ...layout, ...this.position() },
      target: found ? targetOf(found, point) : point && { strategy: "position", point },
    };
    if (element) this.subjects.set(moment, element);
    this.moment = moment;
    if (this.isRecording) void send({ kind: "moment", moment });
    return moment;
  }

  report(type: Action["type"], moment: Moment, details: Details = {}): Action {
    const action = { id: newId(), timestamp: Date.now(), type, moment, ...details };
    if (!details.implied) this.last = { action, element: this.subjects.get(moment) };
    if (!(details.implied && this.isRecording)) void send({ kind: "action", action });
    this.rescan();
    return action;
  }

  /** Report a screen once the page has settled, even if it is the same. */
  rescan(): void {
    this.owesScreen = true;
    this.changes.touch();
  }

  layout(): Layout {
    return this.read().layout;
  }

  /** The page as it is now. */
  look(): Survey {
    return this.read().survey;
  }

  /** Reports all that is held back, and the screen that it led to. */
  conclude(): void {
    this.finish(false);
    if (document.visibilityState === "visible") this.reportScreen();
  }

  private finish(leaving: boolean): void {
    for (const holder of this.holders) holder.finish?.(leaving);
  }

  private onSettled(): void {
    if (!isAlive()) this.stopping.abort();
    if (this.signal.aborted || document.visibilityState !== "visible") return;
    if (document.readyState === "loading" || this.holders.some((holder) => holder.isBusy?.())) {
      this.changes.expect();
    } else {
      this.reportScreen();
    }
  }

  private reportScreen(): void {
    const reading = this.read();
    for (const holder of this.holders) holder.beforeScreen?.(reading.survey);
    if (reading.reported && !this.owesScreen) return;
    reading.reported = true;
    this.owesScreen = false;
    const elements = Array.from(reading.survey.found.values(), (found) => found.facts);
    void send({ kind: "scan", scan: { layout: reading.layout, elements } });
  }

  private read(): Reading {
    this.changes.catchUp();
    if (this.reading?.layout.version === this.changes.version) return this.reading;
    const started = performance.now();
    const survey = new Survey(this.adopted);
    for (const root of survey.shadowRoots) this.changes.observe(root);
    const layout = {
      ...this.position(),
      frames: survey.frames.map((frame) => ({
        ...placementOf(frame),
        document: documentIn(frame),
        name: tidy(frame.title || frame.name || frame.id || "frame"),
      })),
      controls: controlsInView(survey.found.values()),
      masks: this.isRecording ? privateRegions() : [],
    };
    this.reading = { survey, layout, milliseconds: performance.now() - started, reported: false };
    return this.reading;
  }

  private position(): Omit<Layout, "frames" | "controls" | "masks"> {
    return {
      document: DOCUMENT,
      isTop: IS_TOP,
      version: this.changes.version,
      scrolls: this.changes.scrolls,
      url: maskUrl(location.href),
      title: tidy(document.title),
      viewport: [innerWidth, innerHeight],
      scroll: [scrollX, scrollY],
      pixelRatio: devicePixelRatio,
      window: [screenX, screenY, outerWidth, outerHeight],
    };
  }
}

function controlsInView(all: Iterable<Found>): Record<string, Rect> {
  const [viewport, controls] = [viewportRect(), {} as Record<string, Rect>];
  for (const { facts, isControl } of all) {
    if (isControl && !facts.occluded && !isEmpty(intersection(facts.rect_px, viewport))) {
      controls[facts.ref] = facts.rect_px;
    }
  }
  return controls;
}
