/** The service worker. Chrome may stop it at any moment, so it only ever picks up from the store. */
import { type Button, causeOf, type Envelope, type Reply } from "../shared/messages";
import { assignDuties, callEverywhere } from "./duties";
import { press, reports } from "./guidance";
import { HELP_MINUTES, refreshHelp } from "./help";
import { recordNavigation } from "./navigation";
import { outbox } from "./outbox";
import { workIn } from "./recording";
import { fromBridge, fromPage, fromPanel, inTurn } from "./requests";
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
  inTurn(() => press(name as Button, state.run?.view.step?.number)),
);
// Tabs have new ids after a restart.
chrome.runtime.onStartup.addListener(() =>
  inTurn(() => workIn(undefined).then(() => save({ offer: undefined, pinning: undefined }))),
);
chrome.alarms.onAlarm.addListener(({ name }) =>
  inTurn(async () => void (name === "help" ? refreshHelp() : (name === "outbox" ? outbox : reports).wake())),
);

async function lookAt(windowId: number): Promise<void> {
  const [tab] = state.recording || state.run ? await tabs.query({ windowId, active: true }) : [];
  if (tab) await onFront(tab);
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
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void chrome.action.setBadgeBackgroundColor({ color: "#d92d20" });
void inTurn(async () => {
  if (state.run && !state.run.view.step) await press("stop");
  announce();
  void Promise.all([outbox.wake(), reports.wake()]);
  void assignDuties().then(async () => {
    if (state.recording || state.run) await callEverywhere("rescan");
  });
});
