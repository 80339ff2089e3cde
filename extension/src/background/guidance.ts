/** Carries a run between the pages and the server. It decides nothing. */
import { Differences } from "../shared/differences";
import { newId } from "../shared/ids";
import type { Action, Press } from "../shared/messages";
import { MASK } from "../shared/private-text";
import type { Problem, RunView, StartRun } from "../shared/protocol";
import { sleep } from "../shared/timing";
import { act, halt } from "./acting";
import { rows } from "./batches";
import { shootPlain } from "./camera";
import { develop } from "./darkroom";
import { assignDuties, callEverywhere, callIn, dutyOf, hurry } from "./duties";
import { forgetRequests, noteCause } from "./effects/log";
import { silence } from "./noticing";
import { forgetPages, lastSeen, screenOf } from "./pages";
import { Pump } from "./pump";
import { account, ServerError } from "./server";
import { fetchSites } from "./sites";
import { type Question, Socket } from "./socket";
import { announce, noteProblem } from "./status";
import { database, loaded, type Report, save, state, waiting } from "./store";

const ENDING_SHOWN_MS = 10_000;

const differences = new Differences();
let lastKey: string | undefined;

export const reports = new Pump("reports", sendNext, (problem) => noteProblem("socket", problem));
const socket = new Socket(onPush, () => void reports.wake());

/** Answers with the run's page in the portal. Without a `tab`, it opens the procedure's first page. */
export async function startRun(wanted: Omit<StartRun, "type" | "id">, tab?: number): Promise<string> {
  const page = await takeUp({ type: "run.start", id: newId(), ...wanted }, tab);
  await silence(wanted.procedure);
  return page;
}

/** Makes the run that the server answers with this browser's one. `isQuiet` leaves its window behind others. */
export async function takeUp(question: Question, tab?: number, { isQuiet = false } = {}): Promise<string> {
  if (state.recording) throw new Error("Finalize your recording before you start a run.");
  if (state.run?.view.pilot?.status === "working")
    throw new Error(`“${state.run.view.title}” is being done for you. Stop it first.`);
  await press({ button: "stop" });
  await fetchSites();
  const view = await socket.ask(question);
  forgetRequests();
  await save({ run: { view }, trail: undefined, offer: undefined, pinning: undefined, errand: undefined });
  noteProblem("run", undefined);
  // Nobody touches a page while it is being worked in, so nothing else would start a worker that has died.
  await chrome.alarms.create("run", { periodInMinutes: 0.5 });
  await assignDuties();
  const open =
    tab !== undefined
      ? await chrome.tabs.get(tab)
      : view.starts_on_a_record
        ? await lastUsedTab()
        : undefined;
  if (open?.id !== undefined) {
    await chrome.tabs.update(open.id, { active: true });
    if (!isQuiet) await chrome.windows.update(open.windowId, { focused: true });
    await guideIn(open.id);
  } else if (view.start_url) await guideIn((await chrome.tabs.create({ url: view.start_url })).id);
  announce();
  return `${account().origin}/runs/${view.execution}/`;
}

/** Of those on the run's sites. */
async function lastUsedTab(): Promise<chrome.tabs.Tab | undefined> {
  const tabs = (await chrome.tabs.query({})).filter(
    ({ id, url }) => id !== undefined && dutyOf(id, url).watch,
  );
  return tabs.toSorted((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

/** From now on the run is in this tab. */
export async function guideIn(tab: number | undefined): Promise<void> {
  if (!state.run || state.run.tab === tab) return;
  await save({ run: { ...state.run, tab } });
  if (tab !== undefined) void callIn(tab, "sync").then(() => callIn(tab, "rescan"));
}

export async function reportScreen(tab: number): Promise<void> {
  const [page, { run }] = [lastSeen(tab), state];
  if (!page || run?.tab !== tab) return;
  const shot = run.view.step?.wants_screenshot ? await shootPlain(tab).catch(() => undefined) : undefined;
  const picture =
    shot &&
    String(shot.page.top.scroll) === String(page.top.scroll) &&
    (await develop(shot, tab).catch(() => undefined));
  const [screen, provenance] = [screenOf(tab, page), await page.provenance(tab)];
  await queue({
    type: "run.screen",
    id: newId(),
    execution: run.view.execution,
    screen,
    provenance,
    ...picture,
  });
}

/** The person has done something in this tab, which the server can only judge by its screen. */
export async function followTo(tab: number): Promise<void> {
  if (state.run?.tab === tab) return;
  await guideIn(tab);
  await reportScreen(tab);
}

export async function reportAction(
  tab: number,
  { id, type, moment, value, destination, implied, replaces, began = moment.at }: Action,
): Promise<void> {
  if (!state.run) return;
  const { execution } = state.run.view;
  // The click that a key implies is the same action.
  noteCause(id, { tab, at: began }, replaces ?? (implied ? lastKey : undefined));
  lastKey = type === "key" ? id : undefined;
  await followTo(tab);
  const { ref, name } = moment.target?.dom ?? {};
  const page = lastSeen(tab, moment.layout);
  const [point, drop] = [moment.target, destination].map(
    (each) => each && page?.placeTarget(each, moment.layout.document)?.point,
  );
  const [key, label] = [type === "key" ? value : undefined, name === MASK ? undefined : name];
  await queue({ type: "run.action", id, execution, action: type, ref, label, key, point, drop, implied });
}

export async function press({ button, step, option, inputs, approval }: Press): Promise<void> {
  if (!state.run) return;
  const { view, tab } = state.run;
  if (button === "go") return goTo(view.step?.go_to, tab);
  if (button === "point" && !view.step?.can_point) return;
  if (button === "stop" || button === "hold") halt();
  if (button === "do" || button === "auto") await readyToWork(view, tab);
  const pressed = { button, step, option, inputs, approval };
  const queued =
    view.step && queue({ type: "run.press", id: newId(), execution: view.execution, ...pressed });
  // At once, even with no server in reach.
  await Promise.all([queued, button === "stop" && leave(view.execution)]);
}

/** The work is done in plain sight. After a restart of the browser, the run has no tab. */
async function readyToWork({ step, start_url }: RunView, tab: number | undefined): Promise<void> {
  noteProblem("run", undefined);
  const id = tab ?? (await lastUsedTab())?.id;
  if (id === undefined) return goTo(step?.go_to ?? start_url, undefined);
  await chrome.tabs.update(id, { active: true }).catch(() => undefined);
  await guideIn(id);
}

async function goTo(url: string | undefined, tab: number | undefined): Promise<void> {
  if (!url) return;
  const reused =
    tab !== undefined && (await chrome.tabs.update(tab, { url, active: true }).catch(() => undefined));
  if (!reused) await guideIn((await chrome.tabs.create({ url })).id);
}

/** It is on its way while it is still being stored. */
export async function queue(report: Report): Promise<void> {
  const key = sleep(0).then(async () => (await database).add("reports", report));
  waiting.push({ report, key });
  void reports.wake();
  await key;
}

async function sendNext(): Promise<boolean> {
  await loaded;
  const [first, following] = waiting;
  if (!first) return keepListening();
  // Of two screens in a row, only the second is still true.
  if (!(first.report.type === "run.screen" && following?.report.type === "run.screen"))
    await exchange(first.report);
  if (waiting[0] === first) waiting.shift();
  // The next does not wait for this. Sending one again does no harm.
  void Promise.all([database, first.key]).then(([db, key]) => db.delete("reports", key));
  return true;
}

/** With nothing to send, a running run still wants to hear of a Stop in the portal. */
async function keepListening(): Promise<false> {
  const view = state.run?.view;
  if (!view?.step) socket.close();
  else if (!socket.isOpen) await exchange({ type: "run.resume", id: newId(), execution: view.execution });
  return false;
}

async function exchange(question: Question & { execution: string }): Promise<void> {
  try {
    const screen =
      question.type === "run.screen" && differences.prepare(question.execution, question.id, question.screen);
    const view = await socket.ask(screen ? { ...question, ...screen.body } : question);
    if (screen) screen.sent();
    await show(view);
  } catch (error) {
    if (!(error instanceof ServerError) || error.mayPass) throw error;
    if (error.status === 409 && differences.forget()) await exchange(question);
    else if (question.type === "run.press" && /^(do|auto)$/.test(question.button) && error.status !== 404)
      noteProblem("run", error.message);
    else if (error.status === 403 || error.status === 404) await leave(question.execution);
    else console.warn("The server refused a report.", error);
  }
}

function onPush(news: RunView | Problem): void {
  if (news.type === "run.view") void show(news);
  else if (news.status === 404 && state.run) void leave(state.run.view.execution);
}

async function show({ reply_to: _, ...view }: RunView): Promise<void> {
  const { run } = state;
  if (run?.view.execution !== view.execution || view.revision < run.view.revision) return;
  if (view.revision === run.view.revision) {
    void act();
    // The same answer for a newer screen confirms the highlight there.
    if (run.tab !== undefined) void callIn(run.tab, "sync");
    return;
  }
  const saved = save({ run: { ...run, view } });
  // The page that the person is looking at does not wait for the store, the panel or other tabs.
  if (run.tab !== undefined) await hurry(run.tab, view);
  void act();
  await saved;
  // Its texts are there to be copied until the person closes it.
  if (!(view.step || view.outputs?.length || view.unverified || view.task))
    setTimeout(leave, ENDING_SHOWN_MS, view.execution);
  if (!view.step) void rows.wake();
  announce();
  void callEverywhere("sync");
}

async function leave(execution: string): Promise<void> {
  if (state.run?.view.execution !== execution) return;
  await save({ run: undefined });
  void chrome.alarms.clear("run");
  forgetPages();
  void act();
  noteProblem("run", undefined);
  announce();
  void assignDuties();
  void Promise.all([reports.wake(), rows.wake()]);
}
