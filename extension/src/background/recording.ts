/** Turns what the pages report into the events and screens of one recording, across all tabs. */
import { digestsOf } from "../shared/digests";
import { newId } from "../shared/ids";
import type { Action, Errand } from "../shared/messages";
import { MASK } from "../shared/private-text";
import type { BlurUpload, Event, EventUpload, Screen, Target } from "../shared/protocol";
import { within } from "../shared/timing";
import { forgetShots, takePhotograph } from "./camera";
import { develop } from "./darkroom";
import { callIn } from "./duties";
import { forgetRequests, noteCause, noteMove } from "./effects/log";
import { emptyOutbox, post } from "./outbox";
import { forgetPages, lastSeen, type Page, screenOf } from "./pages";
import { account } from "./server";
import { fetchSites } from "./sites";
import { database, type State, save, state } from "./store";

const RULES_MS = 3000;
// As many as the server takes, and as much of each as is compared.
const TYPED_VALUES = 20;
const TYPED_CHARS = 200;

type Recording = NonNullable<State["recording"]>;

/** The last screen that was sent since the last event, less what scrolling changes. */
let sent: string | undefined;
let isAfterEvent = false;

export async function startRecording(): Promise<void> {
  account();
  if (state.recording) return;
  if (state.run?.view.step) throw new Error("Stop the run before you start recording.");
  // With no server in reach, the rules that were fetched last still hold.
  await within(RULES_MS, fetchSites());
  if (!state.sites) throw new Error("The sites’ privacy rules could not be fetched. Check your connection.");
  await (await database).clear("steps");
  await change({ session: newId() });
  await save({ finished: undefined, back: undefined, run: undefined });
}

export async function setPaused(paused: boolean): Promise<void> {
  if (state.recording) await change({ ...state.recording, paused, tab: undefined });
}

export async function setPicking(picking: boolean): Promise<void> {
  if (state.recording) await change({ ...state.recording, picking });
}

/** Masks a part from now on, and has the server erase it from the steps so far. `lines` are its text. */
export async function blur(part: Omit<BlurUpload, "digests">, lines: string[]): Promise<void> {
  const { recording } = state;
  if (!recording) return;
  const selectors = [...new Set([...(recording.blurred?.[part.origin] ?? []), part.selector])];
  await change({ ...recording, blurred: { ...recording.blurred, [part.origin]: selectors } });
  await post({
    session: recording.session,
    kind: "blur",
    body: { ...part, digests: await digestsOf(lines) },
  });
}

export async function unblur(): Promise<void> {
  if (state.recording) await change({ ...state.recording, blurred: {} });
}

export async function finalizeRecording(): Promise<void> {
  if (!state.recording) return;
  await save({ back: state.errand?.back, errand: undefined });
  await post({ session: state.recording.session, kind: "finalize" });
  await change(undefined);
}

export async function takeErrand(errand: Errand): Promise<void> {
  if (state.recording) throw new Error("Finalize your recording first.");
  if (state.run?.view.step) throw new Error("Stop your run first.");
  await save({ errand });
  if (errand.url) await chrome.tabs.create({ url: errand.url });
}

/** What has been recorded for it so far becomes a recording like any other. */
export async function dropErrand(): Promise<void> {
  const wasAiming = state.errand?.kind === "pick" && (await (await database).count("steps")) === 0;
  await save({ errand: undefined });
  await (wasAiming ? change(undefined) : finalizeRecording());
}

export async function discardRecording(): Promise<void> {
  await change(undefined);
  await emptyOutbox();
}

export async function recordScreen(tab: number): Promise<void> {
  if (state.recording?.tab === tab) await sendScreen(tab, isAfterEvent);
}

export async function recordAction(tab: number, action: Action): Promise<void> {
  const { moment, destination, implied: _, began = moment.at, ...event } = action;
  const { timestamp, replaces } = event;
  const { document } = moment.layout;
  const page = lastSeen(tab, moment.layout);
  const { url, title } = page?.top ?? {};
  const { recording } = state;
  if (!recording) return;
  noteCause(action.id, { tab, at: began }, replaces);
  if (recording.tab !== tab && recording.url && recording.url !== url) {
    await recordMove(tab, { type: recording.tab === undefined ? "navigate" : "tab", url, title, timestamp });
  }
  await workIn(tab);
  if (!replaces) await sendScreen(tab, false);
  await noteTyped(tab, action);

  const describe = (seen: Page | undefined, target: Target | undefined): Event => {
    // A frame whose place in the page is unknown still has a control to name.
    const unplaced = target?.dom && { strategy: "dom", dom: { ...target.dom, rect_px: undefined } };
    const placed = target && (seen?.placeTarget(target, document) ?? unplaced);
    return {
      ...event,
      url,
      title,
      target: placed,
      destination: destination && seen?.placeTarget(destination, document),
    };
  };
  const illustrated = takePhotograph(moment).then(
    async (photograph) =>
      photograph && {
        event: describe(photograph.shot.page, photograph.target),
        ...(await develop(photograph.shot, tab)),
      },
  );
  await postEvent(
    { event: describe(page, moment.target), provenance: await page?.provenance(tab) },
    illustrated,
  );
}

/** An event that no page reported: going somewhere, or into a place that cannot be recorded. */
export async function recordMove(tab: number, event: Event): Promise<void> {
  if (!state.recording || state.recording.paused) return;
  await save({ recording: { ...state.recording, tab, url: event.url } });
  const id = newId();
  if (event.type === "navigate") noteMove(id, tab);
  await postEvent({ event: { id, timestamp: Date.now(), ...event } });
}

async function noteTyped(tab: number, { id, type, value, replaces }: Action): Promise<void> {
  const { recording } = state;
  if (!(recording && value && (type === "input" || type === "paste")) || value.includes(MASK)) return;
  const earlier = Object.entries(recording.typed ?? {}).filter(([each]) => each !== replaces);
  const typed = Object.fromEntries([...earlier, [id, value.slice(0, TYPED_CHARS)]].slice(-TYPED_VALUES));
  await save({ recording: { ...recording, typed } });
  void callIn(tab, "sync");
}

/** From now on this tab's screens are what the last action led to. */
export async function workIn(tab: number | undefined): Promise<void> {
  if (!state.recording || state.recording.tab === tab) return;
  await save({ recording: { ...state.recording, tab } });
  if (tab !== undefined) void callIn(tab, "rescan");
}

async function postEvent(body: EventUpload, illustrated?: Promise<EventUpload | undefined>): Promise<void> {
  if (!state.recording) return;
  isAfterEvent = true;
  await post({ session: state.recording.session, kind: "event", body }, illustrated);
}

async function sendScreen(tab: number, evenIfSame: boolean): Promise<void> {
  const [page, { recording }] = [lastSeen(tab), state];
  if (!page || !recording) return;
  const screen = screenOf(tab, page);
  const content = contentOf(screen);
  if (content === sent && !evenIfSame) return;
  [sent, isAfterEvent] = [content, false];
  if (recording.url !== screen.url) await save({ recording: { ...recording, url: screen.url } });
  await post({
    session: recording.session,
    kind: "screen",
    body: { screen, provenance: await page.provenance(tab) },
  });
}

function contentOf(screen: Screen): string {
  return JSON.stringify(screen, (key, value) =>
    key === "rect_px" || key === "occluded" ? undefined : value,
  );
}

async function change(recording: Recording | undefined): Promise<void> {
  sent = undefined;
  forgetShots();
  forgetPages();
  forgetRequests();
  await save({ recording });
}
