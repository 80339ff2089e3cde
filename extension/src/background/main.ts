/** The service worker. Chrome may stop it at any moment, so it only ever picks up from the store. */
import { type Button, causeOf, type Envelope, type Reply } from "../shared/messages";
import { onPageGone } from "./acting";
import { rows } from "./batches";
import { serverOfPolicy } from "./connection";
import { assignDuties, callEverywhere } from "./duties";
import { notePageGone } from "./effects/log";
import { press, reports } from "./guidance";
import { HELP_MINUTES, refreshHelp } from "./help";
import { recordNavigation } from "./navigation";
import { outbox } from "./outbox";
import { workIn } from "./recording";
import { fromBridge, fromPage, fromPanel, inTurn } from "./requests";
import "./runner";
import { fetchSites } from "./sites";
import { announce } from "./status";
import { save, state } from "./store";
import { noteOpener, onClosed, onFront } from "./tabs";

// Chrome stops a worker that has been idle for 30 s, and the standing screenshots would go with it.
const KEEP_AWAKE_MS = 20_000;

function answer(envelope: Envelope, sender: chrome.runtime.MessageSender): Promise<unknown> {
  if (envelope.from === "page") return fromPage(envelope.message, sender);
  if (envelope.from === "bridge") return fromBridge(envelope.message, sender);
  if (sender.origin === location.origin) return fromPanel(envelope.message);
  return Promise.reject(new Error("Only the panel may ask this."));
}

chrome.runtime.onMessage.addListener((envelope: Envelope, sender, reply: (reply: Reply<unknown>) => void) => {
  answer(envelope, sender).then(
    (value) => reply({ value }),
    (error) => reply({ error: causeOf(error) }),
  );
  return true;
});

const { tabs, webNavigation, windows } = chrome;
webNavigation.onCommitted.addListener((to) => to.frameId === 0 && inTurn(() => recordNavigation(to)));
webNavigation.onCommitted.addListener((to) => to.frameId === 0 && onPageGone(to.tabId));
webNavigation.onCommitted.addListener((to) => to.frameId === 0 && notePageGone(to.tabId));
for (const withinPage of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated]) {
  // Otherwise these repeat how the page itself was reached.
  const isBack = ({ transitionQualifiers }: Parameters<typeof recordNavigation>[0]) =>
    transitionQualifiers.includes("forward_back");
  withinPage.addListener((to) => to.frameId === 0 && isBack(to) && inTurn(() => recordNavigation(to)));
}
webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
  noteOpener(tabId, sourceTabId),
);
tabs.onRemoved.addListener((tab) => inTurn(() => onClosed(tab)));
tabs.onActivated.addListener(({ windowId }) => inTurn(() => lookAt(windowId)));
windows.onFocusChanged.addListener((windowId) => windowId >= 0 && inTurn(() => lookAt(windowId)));
chrome.commands.onCommand.addListener((name) =>
  inTurn(() => press({ button: name as Button, step: state.run?.view.step?.number })),
);
chrome.storage.managed.onChanged.addListener(followPolicy);
// Only a worker that listens for this is started with the browser.
chrome.runtime.onStartup.addListener(() => inTurn(async () => announce()));
chrome.alarms.onAlarm.addListener(({ name }) =>
  inTurn(async () => void (name === "help" ? refreshHelp() : wakeAll())),
);

const wakeAll = () => Promise.all([outbox.wake(), reports.wake(), rows.wake()]);

async function lookAt(windowId: number): Promise<void> {
  const [tab] = state.recording || state.run ? await tabs.query({ windowId, active: true }) : [];
  if (tab) await onFront(tab);
}

async function followPolicy(): Promise<void> {
  const managedServer = await serverOfPolicy();
  await inTurn(async () => {
    if (managedServer === state.managedServer) return;
    await save({ managedServer });
    announce();
    void assignDuties();
  });
}

/** Session storage is emptied with the browser, and with each new version of the extension. */
async function noticeRestart(): Promise<void> {
  if ((await chrome.storage.session.get("isOpen")).isOpen) return;
  // Tabs have new ids.
  await workIn(undefined);
  await save({ offer: undefined, pinning: undefined, run: state.run && { view: state.run.view } });
  // Nobody expects a browser that has just been opened to set to work.
  if (state.run?.view.pilot) await press({ button: "hold" });
  await chrome.storage.session.set({ isOpen: true });
}

setInterval(async () => {
  if (!(state.recording || state.run)) return;
  await chrome.runtime.getPlatformInfo();
  if (await fetchSites().catch(() => false)) await assignDuties();
}, KEEP_AWAKE_MS);
// Creating it again would put it off each time that the worker starts.
void chrome.alarms.get("help").then(async (alarm) => {
  if (!alarm) await chrome.alarms.create("help", { when: Date.now(), periodInMinutes: HELP_MINUTES });
});
void followPolicy();
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void chrome.action.setBadgeBackgroundColor({ color: "#d92d20" });
void inTurn(async () => {
  await noticeRestart();
  if (state.run && !state.run.view.step) await press({ button: "stop" });
  announce();
  void wakeAll();
  void assignDuties().then(async () => {
    if (state.recording || state.run) await callEverywhere("rescan");
  });
});
