/** Starts, updates and ends this browser's run. Every decision is the server's. */

import { newId } from "../../shared/encoding";
import { t } from "../../shared/i18n";
import type { ButtonPress } from "../../shared/messages";
import { matchesOrigin } from "../../shared/origins";
import type { RunView } from "../../shared/protocol";
import { inEventOrder } from "../base/event-order";
import { requireAccount } from "../base/rest";
import { fetchSites } from "../base/sites";
import type { SocketRequest } from "../base/socket";
import { broadcastStatus, setProblem } from "../base/status";
import { save, state } from "../base/store";
import { forgetRequests } from "../tabs/effects/request-log";
import { callInAllTabs, callInTab, findTab, pushView, syncContentScripts } from "../tabs/injection";
import { pageConfigFor } from "../tabs/page-config";
import { forgetPages, holdsTyping } from "../tabs/pages";
import { cancelAct, dispatchAct } from "./acts";
import { withoutEarlyAlarm } from "./grace";
import { setRunTab } from "./observations";
import { queueReport, reportQueue, socket } from "./reports";

const ENDING_SHOWN_MS = 10_000;

let onRunEnded: () => Promise<void>;

export function setRunEndListener(listener: typeof onRunEnded): void {
  onRunEnded = listener;
}

/** Send a start or resume request and make its run the current one. `keepsFocus` does not raise its window. */
export async function openRun(
  request: SocketRequest,
  tab?: number,
  { keepsFocus = false } = {},
): Promise<string> {
  if (state.recording) throw new Error(t("Finalize your recording before you start a run."));
  if (state.run?.view.pilot?.status === "working")
    throw new Error(t("“{name}” is being done for you. Stop it first.", { name: state.run.view.title }));
  await pressButton({ button: "stop" });
  await fetchSites();
  const view = await socket.request(request);
  forgetRequests();
  await save({ run: { view }, trail: undefined, offer: undefined, pinning: undefined, errand: undefined });
  setProblem("run", undefined);
  // Nobody touches a page under the autopilot, so only an alarm would restart a worker that has died.
  await chrome.alarms.create("run", { periodInMinutes: 0.5 });
  await syncContentScripts();
  const open =
    tab !== undefined
      ? await chrome.tabs.get(tab)
      : view.starts_on_a_record
        ? await lastUsedTab()
        : undefined;
  if (open?.id !== undefined) {
    await chrome.tabs.update(open.id, { active: true });
    if (!keepsFocus) await chrome.windows.update(open.windowId, { focused: true });
    await setRunTab(open.id);
  } else if (view.start_url) await setRunTab((await chrome.tabs.create({ url: view.start_url })).id);
  broadcastStatus();
  return `${requireAccount().origin}/runs/${view.execution}/`;
}

/** Return the most recently used tab on the run's sites. */
async function lastUsedTab(): Promise<chrome.tabs.Tab | undefined> {
  const tabs = (await chrome.tabs.query({})).filter(
    ({ id, url }) => id !== undefined && pageConfigFor(id, url).watch,
  );
  return tabs.toSorted((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

export async function pressButton({ button, step, option, inputs, approval }: ButtonPress): Promise<void> {
  if (!state.run) return;
  const { view, tab } = state.run;
  if (button === "go") return goTo(view.step?.go_to, tab);
  if (button === "point" && !view.step?.can_point) return;
  if (button === "stop" || button === "hold") cancelAct();
  if (button === "do" || button === "auto") await activateRunTab(view, tab);
  const pressed = { button, step, option, inputs, approval };
  const queued =
    view.step && queueReport({ type: "run.press", id: newId(), execution: view.execution, ...pressed });
  // Stop locally at once, so that it also works offline.
  await Promise.all([queued, button === "stop" && clearRun(view.execution)]);
}

/** Bring the run's tab to the front for the autopilot. After a restart of the browser, it finds or opens one. */
async function activateRunTab({ step, start_url }: RunView, tab: number | undefined): Promise<void> {
  setProblem("run", undefined);
  const id = tab ?? (await lastUsedTab())?.id;
  if (id === undefined) return goTo(step?.go_to ?? start_url, undefined);
  await chrome.tabs.update(id, { active: true }).catch(() => undefined);
  await setRunTab(id);
}

/** Open an address in the run's tab, or in a new one if leaving that page might lose what was typed. */
async function goTo(url: string | undefined, tab: number | undefined): Promise<void> {
  if (!url) return;
  const here = (await findTab(tab))?.url ?? "";
  const isScanned = matchesOrigin(state.run?.view.origins ?? [], here);
  const mayLeave = tab !== undefined && (isScanned ? !holdsTyping(tab) : !here.startsWith("http"));
  const reused = mayLeave && (await chrome.tabs.update(tab, { url, active: true }).catch(() => undefined));
  if (!reused) await setRunTab((await chrome.tabs.create({ url })).id);
}

export async function applyView({ reply_to: _, ...given }: RunView): Promise<void> {
  const { run } = state;
  if (run?.view.execution !== given.execution || given.revision < run.view.revision) return;
  const view = withoutEarlyAlarm(given, () => void inEventOrder(() => applyView(given)));
  if (view.revision === run.view.revision && view.step?.phase === run.view.step?.phase) {
    void dispatchAct();
    // The same view in reply to a newer screen confirms the highlight there.
    if (run.tab !== undefined) void callInTab(run.tab, "sync");
    return;
  }
  const saved = save({ run: { ...run, view } });
  // The run's own tab gets the view first, without waiting for the store, the panel or other tabs.
  if (run.tab !== undefined) await pushView(run.tab, view);
  void dispatchAct();
  await saved;
  // An ending with something to read or copy stays until the person closes it.
  if (!(view.step || view.outputs?.length || view.unverified || view.task || view.result))
    setTimeout(clearRun, ENDING_SHOWN_MS, view.execution);
  if (!view.step) void onRunEnded();
  broadcastStatus();
  void callInAllTabs("sync");
}

export async function clearRun(execution: string): Promise<void> {
  if (state.run?.view.execution !== execution) return;
  await save({ run: undefined });
  void chrome.alarms.clear("run");
  forgetPages();
  void dispatchAct();
  setProblem("run", undefined);
  broadcastStatus();
  void syncContentScripts();
  void Promise.all([reportQueue.wake(), onRunEnded()]);
}
