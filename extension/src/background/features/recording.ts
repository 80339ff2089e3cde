/** Turns what the pages report into the events and screens of one recording, across all tabs. */

import { digestsOf } from "../../shared/digests";
import { newId } from "../../shared/encoding";
import { t } from "../../shared/i18n";
import type { Action, InAppEdit } from "../../shared/messages";
import { MASK } from "../../shared/private-text";
import type { BlurUpload, Event, EventUpload, Screen, Target } from "../../shared/protocol";
import { withTimeout } from "../../shared/timing";
import { inEventOrder } from "../base/event-order";
import { requireAccount } from "../base/rest";
import { fetchSites } from "../base/sites";
import { broadcastStatus } from "../base/status";
import { database, type State, save, state } from "../base/store";
import { forgetRequests, logCause, logTypedNavigation } from "../tabs/effects/request-log";
import { callInAllTabs, callInTab, syncContentScripts } from "../tabs/injection";
import { maskScreenshot } from "../tabs/masking";
import { forgetPages, lastScannedPage, screenOf, type TabPage } from "../tabs/pages";
import { captureSettled, claimActionShot, forgetShots } from "../tabs/screenshots";
import { addToOutbox, emptyOutbox } from "./outbox";
import { flushEffects } from "./recording-effects";

const RULES_TIMEOUT_MS = 3000;
// The server's limit on typed values, and the length of each that it compares.
const MAX_TYPED_VALUES = 20;
const MAX_TYPED_CHARS = 200;

type Recording = NonNullable<State["recording"]>;

/** The fingerprint of the last screen sent, which leaves out what scrolling changes. */
let lastSentScreen: string | undefined;
let isAfterEvent = false;

export async function startRecording(): Promise<void> {
  requireAccount();
  if (state.recording) return;
  if (state.run?.view.step) throw new Error(t("Stop the run before you start recording."));
  // Offline, the rules that were fetched last still hold.
  await withTimeout(RULES_TIMEOUT_MS, fetchSites());
  if (!state.sites)
    throw new Error(t("The sites’ privacy rules could not be fetched. Check your connection."));
  await (await database).clear("steps");
  await setRecording({ session: newId() });
  await save({ finished: undefined, back: undefined, run: undefined });
}

export async function setPaused(paused: boolean): Promise<void> {
  if (state.recording) await setRecording({ ...state.recording, paused, tab: undefined });
}

export async function setPickingBlur(picking: boolean): Promise<void> {
  if (state.recording) await setRecording({ ...state.recording, picking });
}

/** Mask a part of the page from now on, and have the server erase it from earlier steps. `lines` are its text. */
export async function blur(part: Omit<BlurUpload, "digests">, lines: string[]): Promise<void> {
  const { recording } = state;
  if (!recording) return;
  const selectors = [...new Set([...(recording.blurred?.[part.origin] ?? []), part.selector])];
  await setRecording({ ...recording, blurred: { ...recording.blurred, [part.origin]: selectors } });
  await addToOutbox({
    session: recording.session,
    kind: "blur",
    body: { ...part, digests: await digestsOf(lines) },
  });
}

export async function unblur(): Promise<void> {
  if (state.recording) await setRecording({ ...state.recording, blurred: {} });
}

export async function finalizeRecording(): Promise<void> {
  if (!state.recording) return;
  if (!(state.errand || state.recording.paused)) await addResultScreenshot(state.recording);
  await save({ back: state.errand?.back, errand: undefined });
  await addToOutbox({ session: state.recording.session, kind: "finalize" });
  await setRecording(undefined);
}

/** Send a screenshot of the page that the last action led to, if its tab is still in front. */
async function addResultScreenshot({ session, tab }: Recording): Promise<void> {
  const shot = tab === undefined ? undefined : await captureSettled(tab).catch(() => undefined);
  const masked = shot && tab !== undefined && (await maskScreenshot(shot, tab).catch(() => undefined));
  if (masked) await addToOutbox({ session, kind: "result", body: masked });
}

export async function startInAppEdit(edit: InAppEdit): Promise<void> {
  if (state.recording) throw new Error(t("Finalize your recording first."));
  if (state.run?.view.step) throw new Error(t("Stop your run first."));
  await save({ errand: edit });
  if (edit.url) await chrome.tabs.create({ url: edit.url });
}

/** Cancel the in-app edit. What has been recorded for it becomes an ordinary recording. */
export async function cancelInAppEdit(): Promise<void> {
  const wasPickingTarget = state.errand?.kind === "pick" && (await (await database).count("steps")) === 0;
  await save({ errand: undefined });
  await (wasPickingTarget ? setRecording(undefined) : finalizeRecording());
}

export async function discardRecording(): Promise<void> {
  await setRecording(undefined);
  await emptyOutbox();
}

export async function recordScreen(tab: number): Promise<void> {
  if (state.recording?.tab === tab) await sendScreen(tab, isAfterEvent);
}

export async function recordAction(tab: number, action: Action): Promise<void> {
  const { snapshot, destination, implied: _, began = snapshot.at, ...event } = action;
  const { timestamp, replaces } = event;
  const { document } = snapshot.layout;
  const page = lastScannedPage(tab, snapshot.layout);
  const { url, title } = page?.top ?? {};
  const { recording } = state;
  if (!recording) return;
  logCause(action.id, { tab, at: began }, replaces);
  if (recording.tab !== tab && recording.url && recording.url !== url) {
    await recordBrowserEvent(tab, {
      type: recording.tab === undefined ? "navigate" : "tab",
      url,
      title,
      timestamp,
    });
  }
  await setRecordingTab(tab);
  if (!replaces) await sendScreen(tab, false);
  await rememberTypedValue(tab, action);

  const describe = (seen: TabPage | undefined, target: Target | undefined): Event => {
    // If a frame's position in the page is unknown, its control is reported without a rectangle.
    const unplaced = target?.dom && { strategy: "dom", dom: { ...target.dom, rect_px: undefined } };
    const placed = target && (seen?.toPageTarget(target, document) ?? unplaced);
    return {
      ...event,
      url,
      title,
      target: placed,
      destination: destination && seen?.toPageTarget(destination, document),
    };
  };
  const withScreenshot = claimActionShot(snapshot).then(
    async (taken) =>
      taken && {
        event: describe(taken.shot.page, taken.target),
        ...(await maskScreenshot(taken.shot, tab)),
      },
  );
  await postEvent(
    { event: describe(page, snapshot.target), provenance: await page?.provenance(tab) },
    withScreenshot,
  );
}

/** Record an event that no page reported: a navigation, a change of tab or a gap. */
export async function recordBrowserEvent(tab: number, event: Event): Promise<void> {
  if (!state.recording || state.recording.paused) return;
  await save({ recording: { ...state.recording, tab, url: event.url } });
  const id = newId();
  if (event.type === "navigate") logTypedNavigation(id, tab);
  await postEvent({ event: { id, timestamp: Date.now(), ...event } });
}

async function rememberTypedValue(tab: number, { id, type, value, replaces }: Action): Promise<void> {
  const { recording } = state;
  if (!(recording && value && (type === "input" || type === "paste")) || value.includes(MASK)) return;
  const earlier = Object.entries(recording.typed ?? {}).filter(([each]) => each !== replaces);
  const typed = Object.fromEntries(
    [...earlier, [id, value.slice(0, MAX_TYPED_CHARS)]].slice(-MAX_TYPED_VALUES),
  );
  await save({ recording: { ...recording, typed } });
  void callInTab(tab, "sync");
}

/** Make this the tab whose screens are recorded as the result of the last action. */
export async function setRecordingTab(tab: number | undefined): Promise<void> {
  if (!state.recording || state.recording.tab === tab) return;
  await save({ recording: { ...state.recording, tab } });
  if (tab !== undefined) void callInTab(tab, "rescan");
}

async function postEvent(
  body: EventUpload,
  withScreenshot?: Promise<EventUpload | undefined>,
): Promise<void> {
  if (!state.recording) return;
  isAfterEvent = true;
  await addToOutbox({ session: state.recording.session, kind: "event", body }, withScreenshot);
}

async function sendScreen(tab: number, evenIfSame: boolean): Promise<void> {
  const [page, { recording }] = [lastScannedPage(tab), state];
  if (!page || !recording) return;
  const screen = screenOf(tab, page);
  const content = screenFingerprint(screen);
  if (content === lastSentScreen && !evenIfSame) return;
  [lastSentScreen, isAfterEvent] = [content, false];
  if (recording.url !== screen.url) await save({ recording: { ...recording, url: screen.url } });
  await addToOutbox({
    session: recording.session,
    kind: "screen",
    body: { screen, provenance: await page.provenance(tab) },
  });
}

function screenFingerprint(screen: Screen): string {
  return JSON.stringify(screen, (key, value) =>
    key === "rect_px" || key === "occluded" ? undefined : value,
  );
}

async function setRecording(recording: Recording | undefined): Promise<void> {
  lastSentScreen = undefined;
  forgetShots();
  forgetPages();
  forgetRequests();
  await save({ recording });
}

/** Apply a change to the recording, after the pages have flushed what they buffer, such as unfinished typing. */
export async function changeRecording(change: () => Promise<void>): Promise<void> {
  if (state.recording) await callInAllTabs("conclude");
  if (state.recording && change !== discardRecording) await flushEffects();
  await inEventOrder(change);
  await syncContentScripts();
  broadcastStatus();
}
