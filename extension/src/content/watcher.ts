/** Watches one document while it is recorded or guided, and reports its screens and actions in their true order. */
import type { Point } from "../shared/geometry";
import { newId } from "../shared/ids";
import type { Action, Duty, Layout, Moment } from "../shared/messages";
import type { RunView } from "../shared/protocol";
import { countShown } from "./effects/read-back";
import { isAlive, send } from "./link";
import { watchCanvases } from "./page/canvases";
import { Changes } from "./page/changes";
import { meetFrames } from "./page/frames";
import { passagesOf } from "./page/passages";
import { positionOf, type Reading, readPage } from "./page/reading";
import { isControlRole, roleOf } from "./page/roles";
import type { Survey } from "./page/scan";
import { targetOf } from "./page/target";
import { blurredRegions, privateRegions } from "./privacy/regions";
import { secretFieldNames, typedSecrets } from "./privacy/secrets";

// A click waits for a scan only if that takes less than this, or if a screen is owed.
const QUICK_SCAN_MS = 5;
const UNNOTICED_SCAN_MS = 15;
// A page that sets a field this soon after an action is reacting to it.
const REACTION_MS = 100;

export type Details = Omit<Action, "id" | "timestamp" | "type" | "moment">;

/** A listener that may hold an action back until it knows what it was. */
export interface Holder {
  /** Something else is about to be done, to `next` if that is given, or the page is going. */
  finish?(leaving: boolean, next?: Element): void;
  /** A screen is about to be reported. */
  beforeScreen?(): void;
  /** While true, the page's changes belong to an action that has not been reported. */
  isBusy?(): boolean;
}

export class Watcher {
  readonly holders: Holder[] = [];
  readonly changes: Changes;
  readonly signal: AbortSignal;
  /** The action that was reported last, and the control that it was done to. */
  last?: { action: Action; element?: Element };
  /** Rises with each action other than filling in a form. */
  stage = 0;
  /** The last one that was prepared. */
  moment?: Moment;
  /** The screen that was reported last, unless there has been an action since. */
  reported?: Reading;
  /** Absent in a recording. */
  view?: RunView;
  /** What a scan counts in the page's text, by id. */
  private readBack?: Record<string, string>;
  /** When the last event that a person caused began. */
  private eventAt = 0;
  /** What happens meanwhile is not the person's doing. */
  isActing = false;
  private readonly subjects = new WeakMap<Moment, Element>();
  private reading?: Reading;

  constructor(
    readonly isRecording: boolean,
    private readonly stopping: AbortController,
  ) {
    const { signal } = stopping;
    this.signal = signal;
    this.changes = new Changes(() => this.onSettled(), signal);
    meetFrames(() => this.changes.touch(), signal);
    const canvases = () => (this.takesPictures && this.survey?.canvases) || [];
    watchCanvases(canvases, () => this.changes.touch(), signal);
    this.on("pagehide", () => this.finish(true));
  }

  /** For what a person does, ahead of the page's own listeners. */
  on<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void): void {
    const hear = (event: WindowEventMap[K]) => {
      if (this.isActing) return;
      this.eventAt = Date.now() - (performance.now() - event.timeStamp);
      listener(event);
    };
    addEventListener(type, hear, { capture: true, signal: this.signal });
  }

  get isReacting(): boolean {
    return Date.now() - (this.last?.action.timestamp ?? 0) < REACTION_MS;
  }

  /** Whether a person would not notice a scan in the middle of a double click. */
  get scansUnnoticed(): boolean {
    return (this.reading?.milliseconds ?? 0) < UNNOTICED_SCAN_MS;
  }

  /** The last one, which may be out of date. */
  get survey(): Survey | undefined {
    return this.reading?.survey;
  }

  follow({ view, typed }: Duty): void {
    const wantedBy = (each?: RunView) => JSON.stringify([each?.seek, each?.wants_text]);
    const [took, wantsOthers] = [this.takesPictures, wantedBy(view) !== wantedBy(this.view)];
    const readBack = view ? view.read_back : typed;
    const countsOthers = JSON.stringify(readBack) !== JSON.stringify(this.readBack);
    [this.view, this.readBack] = [view, readBack];
    if (wantsOthers) this.reading = undefined;
    if ((this.takesPictures && !took) || wantsOthers || (countsOthers && view)) this.rescan();
  }

  /**
   * Call just before an action: reports all that came before it, and has the page photographed.
   *
   * `isLate` says that the control has its new value already, so a scan would not show the page as it was.
   */
  prepare(element?: Element, point?: Point, isLate = false): Moment {
    // A stylesheet can show a control with no change that we hear of, as on :hover.
    const isNew = element && !this.survey?.found.has(element) && isControlRole(roleOf(element));
    if (isNew) this.changes.touch();
    this.finish(false, element);
    const isCheap = this.reading && this.reading.milliseconds < QUICK_SCAN_MS && !isLate;
    if (!this.reported || ((isNew || isCheap) && !this.isBusy())) this.reportScreen();
    const reading = this.reading ?? this.read();
    return this.momentOf(
      { ...reading, layout: { ...reading.layout, ...positionOf(this.changes) } },
      element,
      point,
    );
  }

  /** A moment of the page as it was in this reading. */
  momentOf({ survey, layout }: Reading, element?: Element, point?: Point): Moment {
    const target = element
      ? targetOf(survey.describe(element), point)
      : point && { strategy: "position", point };
    this.moment = { id: newId(), at: this.eventAt || Date.now(), layout, target };
    if (element) this.subjects.set(this.moment, element);
    if (this.isRecording) void send({ kind: "moment", moment: this.moment });
    return this.moment;
  }

  report(type: Action["type"], moment: Moment, details: Details = {}): Action {
    const action = { id: newId(), timestamp: Date.now(), type, moment, ...details };
    if (!details.implied) this.last = { action, element: this.subjects.get(moment) };
    if (!/^(input|paste|select|check|upload|copy)$/.test(type)) this.stage += 1;
    void send({ kind: "action", action });
    this.rescan();
    return action;
  }

  /** Report a screen once the page has settled, even if it is the same. */
  rescan(): void {
    this.reported = undefined;
    this.changes.touch();
  }

  /** For a screenshot, and so always with its masks. */
  layout(): Layout {
    const { layout } = this.read();
    return this.isRecording
      ? layout
      : { ...layout, masks: [...privateRegions(), ...blurredRegions(this.view?.step?.blurred)] };
  }

  /** The page as it is now. */
  read(): Reading {
    this.changes.catchUp();
    if (this.reading?.layout.version !== this.changes.version) {
      this.reading = readPage(this.changes, this.view?.seek ?? [], this.isRecording);
    }
    return this.reading;
  }

  /** Reports all that is held back, and the screen that it led to. */
  conclude(): void {
    this.finish(false);
    if (document.visibilityState === "visible") this.reportScreen();
  }

  private get takesPictures(): boolean {
    return this.isRecording || Boolean(this.view?.step?.wants_screenshot);
  }

  private isBusy(): boolean {
    return this.isActing || this.holders.some((holder) => holder.isBusy?.());
  }

  /** Reports all that is held back. */
  finish(leaving: boolean, next?: Element): void {
    for (const holder of this.holders) holder.finish?.(leaving, next);
  }

  private onSettled(): void {
    if (!isAlive()) this.stopping.abort();
    if (this.signal.aborted || document.visibilityState !== "visible") return;
    if (document.readyState === "loading" || this.isBusy()) this.changes.expect();
    else this.reportScreen();
  }

  private reportScreen(): void {
    for (const holder of this.holders) holder.beforeScreen?.();
    const reading = this.read();
    if (reading === this.reported) return;
    this.reported = reading;
    const elements = [
      ...Array.from(reading.survey.found.values(), (found) => found.facts),
      ...(this.view?.wants_text ? passagesOf(reading.survey) : []),
    ];
    const [secretFields, shows] = [secretFieldNames(), countShown(this.readBack)];
    void send({
      kind: "scan",
      scan: { layout: reading.layout, elements, secretFields, secrets: typedSecrets(), shows },
    });
  }
}
