/** Injected into pages only while there is a recording or a run. It does what the background assigns. */
import type { Duty, Layout, PageAgent } from "../shared/messages";
import { watchChoices } from "./actions/choices";
import { watchKeys } from "./actions/keys";
import { Pointer } from "./actions/pointer";
import { Typing } from "./actions/typing";
import { allDelivered, isAlive, send } from "./link";
import { Overlay } from "./overlay/overlay";
import { Watcher } from "./watcher";

class Agent implements PageAgent {
  readonly isAlive = isAlive;
  private watching?: { duty: Duty["watch"]; watcher: Watcher; stopping: AbortController };
  private showing?: { execution: string; overlay: Overlay; stopping: AbortController };

  async sync(): Promise<void> {
    const duty = await send<Duty>({ kind: "hello" });
    if (duty) this.takeUp(duty);
  }

  conclude(): Promise<unknown> {
    this.watching?.watcher.conclude();
    return allDelivered();
  }

  rescan(): void {
    this.watching?.watcher.rescan();
  }

  layout(): Layout | undefined {
    return this.watching?.watcher.layout();
  }

  private takeUp({ watch, view }: Duty): void {
    // The overlay first: its listeners keep clicks on it from the watcher too.
    if (this.showing && this.showing.execution !== view?.execution) {
      this.showing.stopping.abort();
      this.showing = undefined;
    }
    if (view && this.showing) this.showing.overlay.show(view);
    else if (view) {
      const stopping = new AbortController();
      const overlay = new Overlay(view, () => this.watching?.watcher.survey, stopping);
      this.showing = { execution: view.execution, overlay, stopping };
    }

    if (watch === this.watching?.duty) return;
    this.watching?.stopping.abort();
    const stopping = new AbortController();
    this.watching = watch && {
      duty: watch,
      watcher: watchActions(watch === "recording", stopping),
      stopping,
    };
  }
}

function watchActions(isRecording: boolean, stopping: AbortController): Watcher {
  const watcher = new Watcher(isRecording, stopping);
  const pointer = new Pointer(watcher);
  watcher.holders.push(new Typing(watcher, pointer), pointer);
  watchChoices(watcher, pointer);
  watchKeys(watcher);
  return watcher;
}

if (!globalThis.stepmark?.isAlive()) {
  const agent = new Agent();
  globalThis.stepmark = agent;
  void agent.sync();
  // A page that comes back from the back/forward cache has slept through any change of duty.
  addEventListener("pageshow", ({ persisted }) => persisted && agent.sync());
}
