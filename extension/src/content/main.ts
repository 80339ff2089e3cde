/** The content script's entry point. It starts and stops the parts that the page's config asks for. */

import { applyTranslations } from "../shared/locales";
import type { ContentScriptApi, Layout, PageConfig, RunMessage } from "../shared/messages";
import type { RunView } from "../shared/protocol";
import { watchCopying, watchNativeDialogs, watchUnrecordableFrames } from "./capture/browser-ui";
import { watchChoices } from "./capture/choices";
import { DatePickCapture } from "./capture/date-picks";
import { HoverCapture, watchHovering } from "./capture/hover";
import { watchKeys } from "./capture/keys";
import { PointerCapture } from "./capture/pointer";
import { RequestRelay } from "./capture/request-relay";
import { TentativeActions } from "./capture/tentative";
import { TypingCapture } from "./capture/typing";
import { Watcher } from "./capture/watcher";
import { allDelivered, isAlive, send } from "./messaging";
import { pickWhatToBlur } from "./overlay/blur-picker";
import { Overlay } from "./overlay/overlay";
import { pickStepTarget } from "./overlay/target-picker";
import { Performer } from "./perform/performer";
import { isInThisDocument } from "./perform/verification";
import { HelpOverlay } from "./pins/help-overlay";
import { pickWhereToPin } from "./pins/pin-picker";
import { applyRules } from "./privacy/rules";
import { IS_TOP } from "./scan/frames";

class ContentScript implements ContentScriptApi {
  readonly isAlive = isAlive;
  private config: PageConfig = {};
  /** The language whose translations this page holds, or empty for the browser's. */
  private language?: string;
  /** Stops all that was started for the current config. */
  private controller = new AbortController();
  private readonly relay = new RequestRelay();
  private watcher?: Watcher;
  private performer?: Performer;
  private overlay?: Overlay;
  private helpOverlay?: HelpOverlay;

  async sync(): Promise<void> {
    const config = await send<PageConfig>({ kind: "config", language: this.language });
    if (config) this.applyLanguage(config);
    const [current, fetched] = [this.config.view, config?.view];
    const isLate = current && fetched?.execution === current.execution && fetched.revision < current.revision;
    if (config && !isLate) this.applyConfig(config);
    else this.relay.setConfig(this.config);
  }

  /** Handle a run's message, and return whether a reply is still to come. Only the document it is for replies. */
  onMessage(message: RunMessage, reply: (answer: unknown) => void): boolean {
    if (message.type === "run.view") reply(this.applyPushedView(message));
    if (message.type === "halt") this.performer?.cancel();
    if (message.type === "act") this.relay.onAct(message.act);
    if (message.type === "act" && this.performer?.accept(message.act)) reply(true);
    if (message.type !== "present" || !(this.performer && isInThisDocument(message))) return false;
    if (message.asItIs) reply(this.performer.pointOf(message.ref));
    else this.performer.revealControl(message.ref).then(reply, () => reply(undefined));
    return true;
  }

  /** Apply a pushed view early, but only if the rest of the page's config stays valid. */
  private applyPushedView(view: RunView): void {
    const { watch, view: current } = this.config;
    const isNext = view.execution === current?.execution && view.revision >= current.revision;
    if (watch === "run" && isNext && view.step && !view.paused) this.applyConfig({ ...this.config, view });
  }

  conclude(): Promise<unknown> {
    this.watcher?.conclude();
    return allDelivered();
  }

  rescan(): void {
    this.watcher?.rescan();
  }

  layout(): Layout | undefined {
    return this.watcher?.layout();
  }

  async hideOverlay(): Promise<void> {
    await this.overlay?.setHidden(true);
  }

  async showOverlay(): Promise<void> {
    await this.overlay?.setHidden(false);
  }

  private applyLanguage({ language, translations }: PageConfig): void {
    if (language === undefined || language === this.language) return;
    this.language = language;
    applyTranslations(translations);
  }

  private applyConfig(config: PageConfig): void {
    const kindOf = ({ watch, view, pickingBlur, pickingTarget, pinning, help }: PageConfig) =>
      String([watch, view?.execution, pickingBlur, pickingTarget, pinning, !help]);
    const hasNewRules = config.privacy && applyRules(config.privacy);
    const isNew = kindOf(config) !== kindOf(this.config);
    this.config = config;
    if (isNew) this.restart();
    if (hasNewRules) this.rescan();
    this.relay.setConfig(config);
    this.watcher?.setConfig(config);
    this.performer?.onView();
    if (config.view) this.overlay?.show(config.view);
    this.helpOverlay?.show(config);
  }

  private restart(): void {
    const { watch, view, pickingBlur, pickingTarget, pinning, help } = this.config;
    this.controller.abort();
    const controller = new AbortController();
    this.controller = controller;
    this.relay.listen();
    // The overlay comes first, so that its listeners keep clicks on it from the watcher too.
    this.overlay = view && new Overlay(view, () => this.watcher, controller);
    if (pickingTarget) pickStepTarget(() => this.watcher, controller);
    this.helpOverlay = IS_TOP && (help || watch === "suggestions") ? new HelpOverlay(controller) : undefined;
    this.watcher = watch && new Watcher(watch === "recording", controller);
    // The performer listens before the captures, which ignore what happens during an act.
    this.performer = watch === "run" && this.watcher ? new Performer(this.watcher, this.relay) : undefined;
    if (this.watcher) watchActions(this.watcher);
    this.watcher?.setConfig(this.config);
    this.performer?.onView();
    this.watcher?.changes.scheduleSettle();
    if (pickingBlur) pickWhatToBlur(controller);
    if (pinning && IS_TOP) pickWhereToPin(controller);
    if (!watch) return;
    // `document.open()`, with which editors fill their frames, drops every listener.
    const rewrites = new MutationObserver(
      (records) => records.some((each) => each.removedNodes.length > 0) && this.restart(),
    );
    rewrites.observe(document, { childList: true });
    controller.signal.addEventListener("abort", () => rewrites.disconnect());
  }
}

function watchActions(watcher: Watcher): void {
  const datePicks = new DatePickCapture(watcher, () => typing);
  const tentative = new TentativeActions(watcher);
  const pointer = new PointerCapture(watcher, tentative);
  const typing: TypingCapture = new TypingCapture(watcher, pointer, tentative);
  watcher.buffers.push(datePicks, typing, pointer, tentative);
  watchChoices(watcher, pointer);
  watchKeys(watcher, tentative);
  watchCopying(watcher);
  if (watcher.isRecording) {
    watcher.buffers.push(new HoverCapture(watcher));
    watchNativeDialogs(watcher);
    watchUnrecordableFrames(watcher);
  } else {
    watchHovering(watcher);
  }
}

if (!globalThis.stepmark?.isAlive()) {
  const script = new ContentScript();
  globalThis.stepmark = script;
  void script.sync();
  chrome.runtime.onMessage.addListener((message: RunMessage, _, reply) => script.onMessage(message, reply));
  // A page that comes back from the back/forward cache has missed any change of config.
  addEventListener("pageshow", ({ persisted }) => persisted && script.sync());
}
