/** Turns the request log on during a recording or run, and off otherwise. */
import { state } from "../../base/store";
import { pageConfigFor } from "../page-config";
import { type RequestObserver, setRequestObserver } from "./request-log";
import { unblockWrites } from "./write-blocker";

let listeners: Omit<RequestObserver, "watches">;

export function setRequestListeners(given: typeof listeners): void {
  listeners = given;
}

/** Start or stop logging. Call it when a recording or run starts or ends, and when the worker starts. */
export function watchRequests(): void {
  const isOn = Boolean(state.run || (state.recording && !state.recording.paused));
  const watches = (tab: number, initiator: string) =>
    /recording|run/.test(pageConfigFor(tab, initiator).watch ?? "") || (tab >= 0 && tab === state.run?.tab);
  setRequestObserver(isOn ? { watches, ...listeners } : undefined);
  if (!state.run) void unblockWrites();
}
