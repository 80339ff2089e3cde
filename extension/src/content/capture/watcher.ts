/** Watches one document while it is recorded or guided, and reports its screens and actions in their true order. */

import { newId } from "../../shared/encoding";
import type { Point } from "../../shared/geometry";
import type { Action, ActionSnapshot, Layout, NetworkState, PageConfig } from "../../shared/messages";
import type { RunView } from "../../shared/protocol";
import { isAlive, send } from "../messaging";
import { blurredRegions, privateRegions } from "../privacy/regions";
import { secretFieldNames, typedSecrets } from "../privacy/secrets";
import { watchCanvases } from "../scan/canvases";
import { ChangeTracker } from "../scan/changes";
import type { ElementScan } from "../scan/element-scan";
import { listenToFrames } from "../scan/frames";
import { labelledTexts } from "../scan/labelled-texts";
import { basicLayout, type PageState, readPage } from "../scan/page-state";
import { passagesOf } from "../scan/passages";
import { countValuesShown } from "../scan/read-back";
import { isControlRole, roleOf } from "../scan/roles";
import { targetOf } from "../scan/target";
import { PageReader } from "./page-reader";

// A click waits for a scan only if that takes less than this, or if no screen followed the last action.
const QUICK_SCAN_MS = 5;
const UNNOTICED_SCAN_MS = 15;
// A page that sets a field this soon after an action is reacting to it.
const REACTION_MS = 100;

export type ActionDetails = Omit<Action, "id" | "timestamp" | "type" | "snapshot">;

/** A capture that may hold an action back until it knows what kind it was. */
export interface ActionBuffer {
  /** Report what is held: another action is about to start, on `next` if given, or the page is unloading. */
  finish?(leaving: boolean, next?: Element): void;
  /** Called just before a screen is reported. */
  beforeScreen?(): void;
  /** While true, the page's changes belong to an action that has not been reported. */
  isBusy?(): boolean;
}

export class Watcher {
  readonly buffers: ActionBuffer[] = [];
  readonly changes: ChangeTracker;
  readonly signal: AbortSignal;
  /** The action that was reported last, and its control. */
  last?: { action: Action; element?: Element };
  /** Rises with each action other than filling in a form. */
  phase = 0;
  /** The latest snapshot. */
  snapshot?: ActionSnapshot;
  /** The screen that was reported last, unless there has been an action since. */
  reported?: PageState;
  /** The run's view. Absent in a recording. */
  view?: RunView;
  /** The values, by id, that a scan counts in the page's text. */
  private readBack?: Record<string, string>;
  /** When the last event that a person caused began. */
  private eventAt = 0;
  /** True while the autopilot acts, so that its events are not captured as the person's. */
  isActing = false;
  /** True while a list is being scrolled in search of a row. */
  isSearching = false;
  /** Whether an element only serves to fill in a field, as a date picker does. No capture hears its events. */
  isPartOfAField?: (source: Element) => boolean;
  private readonly elementsBySnapshot = new WeakMap<ActionSnapshot, Element>();
  private pageState?: PageState;
  private readonly reader: PageReader;

  constructor(
    readonly isRecording: boolean,
    private readonly controller: AbortController,
  ) {
    const { signal } = controller;
    this.signal = signal;
    this.changes = new ChangeTracker(() => this.onSettled(), signal);
    this.reader = new PageReader(
      this.changes,
      (network) => (this.isBusy() ? this.rescan() : this.reportScreen(network)),
      signal,
    );
    listenToFrames(() => this.changes.markChanged(), signal);
    const canvases = () => (this.takesScreenshots && this.scan?.canvases) || [];
    watchCanvases(canvases, () => this.changes.markChanged(), signal);
    this.on("pagehide", () => this.finish(true));
  }

  /** Listen for a person's events, ahead of the page's own listeners. */
  on<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void): void {
    const handler = (event: WindowEventMap[K]) => {
      const [source] = event.composedPath();
      if (this.isActing || (source instanceof Element && this.isPartOfAField?.(source))) return;
      this.eventAt = Date.now() - (performance.now() - event.timeStamp);
      listener(event);
    };
    addEventListener(type, handler, { capture: true, signal: this.signal });
  }

  get isReacting(): boolean {
    return Date.now() - (this.last?.action.timestamp ?? 0) < REACTION_MS;
  }

  /** Whether a scan is fast enough to go unnoticed in the middle of a double click. */
  get scansQuickly(): boolean {
    return (this.pageState?.milliseconds ?? 0) < UNNOTICED_SCAN_MS;
  }

  /** The last scan, which may be out of date. */
  get scan(): ElementScan | undefined {
    return this.pageState?.scan;
  }

  setConfig({ view, typedValues }: PageConfig): void {
    const wantedBy = (each?: RunView) => JSON.stringify([each?.seek, each?.wants_text]);
    const [tookScreenshots, wantsOthers] = [this.takesScreenshots, wantedBy(view) !== wantedBy(this.view)];
    const readBack = view ? view.read_back : typedValues;
    const countsOthers = JSON.stringify(readBack) !== JSON.stringify(this.readBack);
    [this.view, this.readBack] = [view, readBack];
    if (wantsOthers) this.pageState = undefined;
    const isAsked = this.reader.setQuery(view?.query) || (countsOthers && view);
    if ((this.takesScreenshots && !tookScreenshots) || wantsOthers || isAsked) this.rescan();
  }

  /**
   * Flush all earlier actions and return a snapshot of the page. Call it just before an action.
   *
   * `isLate` says that the control has its new value already, so a scan would not show the page as it was.
   */
  beginAction(element?: Element, point?: Point, isLate = false): ActionSnapshot {
    // A stylesheet can show a control without any mutation, as on :hover.
    const isNew = element && !this.scan?.elements.has(element) && isControlRole(roleOf(element));
    if (isNew) this.changes.markChanged();
    this.finish(false, element);
    const isCheap = this.pageState && this.pageState.milliseconds < QUICK_SCAN_MS && !isLate;
    if (!this.reported || ((isNew || isCheap) && !this.isBusy())) this.reportScreen();
    const pageState = this.pageState ?? this.read();
    return this.snapshotOf(
      { ...pageState, layout: { ...pageState.layout, ...basicLayout(this.changes) } },
      element,
      point,
    );
  }

  /** Make a snapshot from a page state. In a recording, this also asks for a screenshot. */
  snapshotOf({ scan, layout }: PageState, element?: Element, point?: Point): ActionSnapshot {
    const target = element
      ? targetOf(scan.describe(element), point)
      : point && { strategy: "position", point };
    this.snapshot = { id: newId(), at: this.eventAt || Date.now(), layout, target };
    if (element) this.elementsBySnapshot.set(this.snapshot, element);
    if (this.isRecording) void send({ kind: "snapshot", snapshot: this.snapshot });
    return this.snapshot;
  }

  report(type: Action["type"], snapshot: ActionSnapshot, details: ActionDetails = {}): Action {
    const action = { id: newId(), timestamp: Date.now(), type, snapshot, ...details };
    if (!details.implied) this.last = { action, element: this.elementsBySnapshot.get(snapshot) };
    if (!/^(input|paste|select|check|upload|copy)$/.test(type)) this.phase += 1;
    void send({ kind: "action", action });
    this.rescan();
    return action;
  }

  /** Report a screen once the page has settled, even if it is the same. */
  rescan(): void {
    this.reported = undefined;
    this.changes.markChanged();
  }

  /** Return the layout for a screenshot, which always includes its masks. */
  layout(): Layout {
    const { layout } = this.read();
    return this.isRecording
      ? layout
      : { ...layout, masks: [...privateRegions(), ...blurredRegions(this.view?.step?.blurred)] };
  }

  /** Return the page's current state, scanning again only if it has changed. */
  read(): PageState {
    this.changes.flushMutations();
    if (this.pageState?.layout.version !== this.changes.version) {
      this.pageState = readPage(this.changes, this.view?.seek ?? [], this.isRecording);
    }
    return this.pageState;
  }

  /** Report all buffered actions, and the screen that they led to. */
  conclude(): void {
    this.finish(false);
    if (document.visibilityState === "visible") this.reportScreen();
  }

  private get takesScreenshots(): boolean {
    return this.isRecording || Boolean(this.view?.step?.wants_screenshot);
  }

  private isBusy(): boolean {
    return this.isActing || this.buffers.some((buffer) => buffer.isBusy?.());
  }

  /** Report all buffered actions. */
  finish(leaving: boolean, next?: Element): void {
    for (const buffer of this.buffers) buffer.finish?.(leaving, next);
  }

  private onSettled(): void {
    if (!isAlive()) this.controller.abort();
    if (this.signal.aborted || document.visibilityState !== "visible") return;
    if (document.readyState === "loading" || this.isBusy()) this.changes.scheduleSettle();
    else this.reportScreen();
  }

  /** Report the screen if it is new, or if the page has gone quiet and `network` says how. */
  private reportScreen(network?: NetworkState): void {
    for (const buffer of this.buffers) buffer.beforeScreen?.();
    const pageState = this.read();
    if (pageState === this.reported && !network) return;
    this.reported = pageState;
    const elements = [
      ...Array.from(pageState.scan.elements.values(), (found) => found.facts),
      ...labelledTexts(this.view?.seek),
      ...(this.view?.wants_text ? passagesOf(pageState.scan) : []),
    ];
    const [secretFields, shows] = [secretFieldNames(), countValuesShown(this.readBack)];
    const [isBusy, reading] = [this.isSearching || undefined, this.reader.read(pageState.scan, network)];
    void send({
      kind: "scan",
      scan: {
        layout: pageState.layout,
        elements,
        secretFields,
        secrets: typedSecrets(),
        shows,
        isBusy,
        reading,
      },
    });
  }
}
