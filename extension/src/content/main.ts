/** Injected into pages only where there is a recording, a run or help to give. It does what the background assigns. */
import type { Duty, Layout, PageAgent, Word } from "../shared/messages";
import type { RunView } from "../shared/protocol";
import { Actor } from "./acting/actor";
import { isHere } from "./acting/binding";
import { watchChoices } from "./actions/choices";
import { Doubts } from "./actions/doubts";
import { Hover, watchHovering } from "./actions/hover";
import { watchKeys } from "./actions/keys";
import { watchCopying, watchNativeDialogs, watchUnseenFrames } from "./actions/outside";
import { Pointer } from "./actions/pointer";
import { Typing } from "./actions/typing";
import { Relay } from "./effects/relay";
import { Companion } from "./help/companion";
import { pickWhereToPin } from "./help/pinning";
import { allDelivered, isAlive, send } from "./link";
import { aimAtControl } from "./overlay/aiming";
import { Overlay } from "./overlay/overlay";
import { IS_TOP } from "./page/frames";
import { pickWhatToBlur } from "./privacy/picker";
import { applyRules } from "./privacy/rules";
import { Watcher } from "./watcher";

class Agent implements PageAgent {
  readonly isAlive = isAlive;
  private duty: Duty = {};
  /** Ends all that was started for the present duty. */
  private stopping = new AbortController();
  private readonly relay = new Relay();
  private watcher?: Watcher;
  private actor?: Actor;
  private overlay?: Overlay;
  private companion?: Companion;

  async sync(): Promise<void> {
    const duty = await send<Duty>({ kind: "hello" });
    const [ours, theirs] = [this.duty.view, duty?.view];
    const isLate = ours && theirs?.execution === ours.execution && theirs.revision < ours.revision;
    if (duty && !isLate) this.takeUp(duty);
    else this.relay.follow(this.duty);
  }

  /** Of a tab's documents, only the one that it is for answers. Says whether that is still to come. */
  hear(word: Word, reply: (answer: unknown) => void): boolean {
    if (word.type === "run.view") reply(this.hurry(word));
    if (word.type === "halt") this.actor?.halt();
    if (word.type === "act") this.relay.onAct(word.act);
    if (word.type === "act" && this.actor?.take(word.act)) reply(true);
    if (word.type !== "present" || !(this.actor && isHere(word))) return false;
    this.actor.present(word.ref).then(reply, () => reply(undefined));
    return true;
  }

  /** Only while this page's duty stays what it is. */
  private hurry(view: RunView): void {
    const { watch, view: ours } = this.duty;
    const isNext = view.execution === ours?.execution && view.revision > ours.revision;
    if (watch === "run" && isNext && view.step && !view.paused) this.takeUp({ ...this.duty, view });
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

  async conceal(): Promise<void> {
    await this.overlay?.conceal(true);
  }

  async reveal(): Promise<void> {
    await this.overlay?.conceal(false);
  }

  private takeUp(duty: Duty): void {
    const kindOf = ({ watch, view, picking, aiming, pinning, help }: Duty) =>
      String([watch, view?.execution, picking, aiming, pinning, !help]);
    const hasNewRules = duty.privacy && applyRules(duty.privacy);
    const isNew = kindOf(duty) !== kindOf(this.duty);
    this.duty = duty;
    if (isNew) this.restart();
    if (hasNewRules) this.rescan();
    this.relay.follow(duty);
    this.watcher?.follow(duty);
    this.actor?.follow();
    if (duty.view) this.overlay?.show(duty.view);
    this.companion?.show(duty);
  }

  private restart(): void {
    const { watch, view, picking, aiming, pinning, help } = this.duty;
    this.stopping.abort();
    const stopping = new AbortController();
    this.stopping = stopping;
    this.relay.listen();
    // The overlay first: its listeners keep clicks on it from the watcher too.
    this.overlay = view && new Overlay(view, () => this.watcher, stopping);
    if (aiming) aimAtControl(() => this.watcher, stopping);
    this.companion = IS_TOP && (help || watch === "noticing") ? new Companion(stopping) : undefined;
    this.watcher = watch && new Watcher(watch === "recording", stopping);
    // Before the watcher's listeners, which pass over what happens during an act.
    this.actor = watch === "run" && this.watcher ? new Actor(this.watcher, this.relay) : undefined;
    if (this.watcher) watchActions(this.watcher);
    this.watcher?.follow(this.duty);
    this.actor?.follow();
    this.watcher?.changes.expect();
    if (picking) pickWhatToBlur(stopping);
    if (pinning && IS_TOP) pickWhereToPin(stopping);
    if (!watch) return;
    // `document.open()`, with which editors fill their frames, drops every listener.
    const rewrites = new MutationObserver(
      (records) => records.some((each) => each.removedNodes.length > 0) && this.restart(),
    );
    rewrites.observe(document, { childList: true });
    stopping.signal.addEventListener("abort", () => rewrites.disconnect());
  }
}

function watchActions(watcher: Watcher): void {
  const doubts = new Doubts(watcher);
  const pointer = new Pointer(watcher, doubts);
  watcher.holders.push(new Typing(watcher, pointer, doubts), pointer, doubts);
  watchChoices(watcher, pointer);
  watchKeys(watcher, doubts);
  watchCopying(watcher);
  if (watcher.isRecording) {
    watcher.holders.push(new Hover(watcher));
    watchNativeDialogs(watcher);
    watchUnseenFrames(watcher);
  } else {
    watchHovering(watcher);
  }
}

if (!globalThis.stepmark?.isAlive()) {
  const agent = new Agent();
  globalThis.stepmark = agent;
  void agent.sync();
  chrome.runtime.onMessage.addListener((word: Word, _, reply) => agent.hear(word, reply));
  // A page that comes back from the back/forward cache has slept through any change of duty.
  addEventListener("pageshow", ({ persisted }) => persisted && agent.sync());
}
