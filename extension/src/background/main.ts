/** The service worker's entry point. Chrome may stop it at any moment, so it always resumes from the store. */
import { type Button, type Envelope, errorMessage, type Reply } from "../shared/messages";
import { serverOfPolicy } from "./base/connection";
import { inEventOrder } from "./base/event-order";
import { fetchSites } from "./base/sites";
import { broadcastStatus } from "./base/status";
import { save, state } from "./base/store";
import { batchQueue } from "./features/batches";
import { HELP_REFRESH_MINUTES, refreshHelp } from "./features/help";
import { recordNavigation } from "./features/navigation";
import { outbox } from "./features/outbox";
import { setRecordingTab } from "./features/recording";
import { scheduleEffectsUpload } from "./features/recording-effects";
import { onTabActivated, onTabClosed, rememberOpener } from "./features/tab-tracking";
import { handleBridgeRequest } from "./router/bridge";
import { handlePageMessage } from "./router/page";
import { handlePanelRequest } from "./router/panel";
import { runner } from "./router/runner";
import { onActPageUnloaded } from "./run/acts";
import { onErrorPage, onUnannounced } from "./run/effects";
import { applyView, clearRun, pressButton, setRunEndListener } from "./run/lifecycle";
import { reportQueue, setReportListeners } from "./run/reports";
import { logPageUnloaded } from "./tabs/effects/request-log";
import { setRequestListeners } from "./tabs/effects/watching";
import { callInAllTabs, syncContentScripts } from "./tabs/injection";

// Chrome stops a worker that has been idle for 30 s, and the cached screenshots would be lost.
const KEEP_AWAKE_MS = 20_000;

// The lower layers call upwards only through these listeners, which are set before any event can arrive.
setRequestListeners({ onChange: scheduleEffectsUpload, onUnannounced, onErrorPage });
setReportListeners({ onView: applyView, onRunGone: clearRun });
setRunEndListener(() => batchQueue.wake());

function route(envelope: Envelope, sender: chrome.runtime.MessageSender): Promise<unknown> {
  if (envelope.from === "page") return handlePageMessage(envelope.message, sender);
  if (envelope.from === "bridge") return handleBridgeRequest(envelope.message, sender);
  if (sender.origin === location.origin) return handlePanelRequest(envelope.message);
  return Promise.reject(new Error("Only the panel may ask this."));
}

chrome.runtime.onMessage.addListener((envelope: Envelope, sender, reply: (reply: Reply<unknown>) => void) => {
  route(envelope, sender).then(
    (value) => reply({ value }),
    (error) => reply({ error: errorMessage(error) }),
  );
  return true;
});

Object.assign(globalThis, { runner });

const { tabs, webNavigation, windows } = chrome;
webNavigation.onCommitted.addListener((to) => to.frameId === 0 && inEventOrder(() => recordNavigation(to)));
webNavigation.onCommitted.addListener((to) => to.frameId === 0 && onActPageUnloaded(to.tabId));
webNavigation.onCommitted.addListener((to) => to.frameId === 0 && logPageUnloaded(to.tabId));
for (const withinPage of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated]) {
  // Only Back and Forward count here. Other such events repeat the transition type of the page's own load.
  const isBack = ({ transitionQualifiers }: Parameters<typeof recordNavigation>[0]) =>
    transitionQualifiers.includes("forward_back");
  withinPage.addListener((to) => to.frameId === 0 && isBack(to) && inEventOrder(() => recordNavigation(to)));
}
webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
  rememberOpener(tabId, sourceTabId),
);
tabs.onRemoved.addListener((tab) => inEventOrder(() => onTabClosed(tab)));
tabs.onActivated.addListener(({ windowId }) => inEventOrder(() => onWindowActive(windowId)));
windows.onFocusChanged.addListener(
  (windowId) => windowId >= 0 && inEventOrder(() => onWindowActive(windowId)),
);
chrome.commands.onCommand.addListener((name) =>
  inEventOrder(() => pressButton({ button: name as Button, step: state.run?.view.step?.number })),
);
chrome.storage.managed.onChanged.addListener(applyManagedPolicy);
// Only a worker that listens for this is started with the browser.
chrome.runtime.onStartup.addListener(() => inEventOrder(async () => broadcastStatus()));
chrome.alarms.onAlarm.addListener(({ name }) =>
  inEventOrder(async () => void (name === "help" ? refreshHelp() : wakeQueues())),
);

const wakeQueues = () => Promise.all([outbox.wake(), reportQueue.wake(), batchQueue.wake()]);

async function onWindowActive(windowId: number): Promise<void> {
  const [tab] = state.recording || state.run ? await tabs.query({ windowId, active: true }) : [];
  if (tab) await onTabActivated(tab);
}

async function applyManagedPolicy(): Promise<void> {
  const managedServer = await serverOfPolicy();
  await inEventOrder(async () => {
    if (managedServer === state.managedServer) return;
    await save({ managedServer });
    broadcastStatus();
    void syncContentScripts();
  });
}

/** Drop state that a restart makes stale. A restart or an update of the extension empties session storage. */
async function resetAfterBrowserRestart(): Promise<void> {
  if ((await chrome.storage.session.get("isOpen")).isOpen) return;
  // Tabs have new ids.
  await setRecordingTab(undefined);
  await save({ offer: undefined, pinning: undefined, run: state.run && { view: state.run.view } });
  // Pause the autopilot: nobody expects a browser that has just been opened to start acting.
  if (state.run?.view.pilot) await pressButton({ button: "hold" });
  await chrome.storage.session.set({ isOpen: true });
}

setInterval(async () => {
  if (!(state.recording || state.run)) return;
  await chrome.runtime.getPlatformInfo();
  if (await fetchSites().catch(() => false)) await syncContentScripts();
}, KEEP_AWAKE_MS);
// Creating the alarm again would postpone it each time the worker starts.
void chrome.alarms.get("help").then(async (alarm) => {
  if (!alarm) await chrome.alarms.create("help", { when: Date.now(), periodInMinutes: HELP_REFRESH_MINUTES });
});
void applyManagedPolicy();
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void chrome.action.setBadgeBackgroundColor({ color: "#d92d20" });
void inEventOrder(async () => {
  await resetAfterBrowserRestart();
  if (state.run && !state.run.view.step) await pressButton({ button: "stop" });
  broadcastStatus();
  void wakeQueues();
  void syncContentScripts().then(async () => {
    if (state.recording || state.run) await callInAllTabs("rescan");
  });
});
