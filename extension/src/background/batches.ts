/** Takes up a batch's rows one after another. The server says which is next, and what came of each. */
import type { BatchRequest, BatchView, ListedBatch, OpenBatch } from "../shared/batches";
import { isOn, originOf } from "../shared/origins";
import { inOrder, within } from "../shared/timing";
import { halt } from "./acting";
import { press, reports, takeUp } from "./guidance";
import { Pump } from "./pump";
import { inTurn } from "./requests";
import { account, api, everyPageOf, remove, ServerError, unreachable } from "./server";
import { announce, noteProblem } from "./status";
import { help, loaded, save, state, waiting } from "./store";

const OPENING_MS = 30_000;

/** It outlives the service worker, but not the browser. */
interface Sitting {
  tab?: number;
  /** Where that tab has been put to work. */
  origins?: string[];
}

/** So that no older answer replaces a newer one. */
const oneAtATime = inOrder();

/** Wake it whenever a run ends. */
export const rows = new Pump("rows", goOn, (problem) => noteProblem("batch", problem));

export async function aboutBatch(request: BatchRequest): Promise<unknown> {
  switch (request.does) {
    case "list":
      return everyPageOf<ListedBatch>("batches/", { user: account().email });
    case "create": {
      const { procedure, name, content, tab } = request;
      const url = tab === undefined ? undefined : (await chrome.tabs.get(tab)).url;
      const site = help.sites.find(({ procedures }) => procedures.some(({ id }) => id === procedure));
      const origin = site && isOn(site.origins, url) ? originOf(url) : undefined;
      return open(await api("batches/", { procedure, name, content, origin, locale: navigator.language }));
    }
    case "open":
      return open(await api(`batches/${request.id}/`));
    case "refresh":
      return call("");
    case "choose":
      return call("", request.choices, "PATCH");
    case "start":
      return start();
    case "approve":
      return call("approve/", { approval: request.approval });
    case "settle":
      if (request.row === state.batch?.view.open_row?.number) halt();
      await delivered();
      await call(`rows/${request.row}/settle/`, { verdict: request.verdict });
      return void rows.wake();
    case "pause":
    case "stop":
      // At once, even with no server in reach.
      halt();
      await change({ isGoing: false });
      if (ownRun()) await inTurn(() => press({ button: request.does === "stop" ? "stop" : "hold" }));
      await delivered();
      return call(`${request.does}/`, {});
    case "discard":
      await remove(`batches/${state.batch?.view.id}/`);
      return close();
    case "close":
      return close();
  }
}

async function start(): Promise<void> {
  const sitting = await currentSitting();
  const hasPage = Boolean(sitting && ownRun()?.tab !== undefined);
  await delivered();
  await call("start/", { client: state.client, has_page: hasPage });
  await chrome.storage.session.set({ sitting: sitting ?? {} });
  await change({ isGoing: state.batch?.view.status === "running" });
  const view = isOnARow() ? ownRun()?.view : undefined;
  if (view?.paused) await inTurn(() => press({ button: "resume" }));
  if (view) await inTurn(() => press({ button: "auto", inputs: {} }));
  void rows.wake();
}

async function goOn(): Promise<false> {
  await loaded;
  try {
    if (state.batch?.isGoing && !(await currentSitting())) await pause("The browser was closed.");
    if (!(state.batch?.isGoing || state.batch?.view.open_row || ownRun()) || isOnARow()) return false;
    await inTurn(async () => ownRun() && press({ button: "stop" }));
    await delivered();
    if (state.batch?.isGoing && (state.recording || state.run?.view.step))
      await pause("You began something else.");
    await (state.batch?.isGoing ? call("next/", { client: state.client }) : call(""));
    const row = state.batch?.isGoing && state.batch.view.open_row;
    if (row) await begin(row);
  } catch (error) {
    // Whatever else was refused would be refused again.
    if (!(error instanceof ServerError) || error.mayPass) throw error;
    if (state.batch) await change({ isGoing: false, view: { ...state.batch.view, reason: error.message } });
  }
  return false;
}

/** Each row gets a page that is loaded anew, so that nothing of the last is left in a form. */
async function begin({ execution, start_url }: NonNullable<BatchView["open_row"]>): Promise<void> {
  const { tab, origins = [] } = (await currentSitting()) ?? {};
  const old = tab === undefined ? undefined : await chrome.tabs.get(tab).catch(() => undefined);
  // The person may have taken the tab elsewhere meanwhile.
  const kept = old && isOn(origins, old.url) ? tab : undefined;
  if (kept !== undefined && start_url && !(await load(kept, start_url)))
    return pause("The procedure’s first page did not open.");
  const id = kept ?? (start_url ? (await chrome.tabs.create({ url: start_url })).id : undefined);
  await inTurn(async () => {
    if (!state.batch?.isGoing || state.recording || state.run?.view.step) return void rows.wake();
    await change({ execution });
    await takeUp({ type: "run.resume", id: execution, execution }, id, { isQuiet: true });
    await chrome.storage.session.set({ sitting: { tab: state.run?.tab, origins: state.run?.view.origins } });
    // It may have been stopped from the portal while its page was opening.
    if (!isOnARow()) void rows.wake();
  });
}

/** Answers whether the tab has a new document. An address that differs only after its # brings none. */
async function load(tab: number, url: string): Promise<boolean> {
  const { onCommitted, onReferenceFragmentUpdated } = chrome.webNavigation;
  const { promise, resolve } = Promise.withResolvers<true>();
  const isOurs = ({ tabId, frameId }: { tabId: number; frameId: number }) => tabId === tab && frameId === 0;
  const arrive = (to: Parameters<typeof isOurs>[0]) => void (isOurs(to) && resolve(true));
  const reload = (to: Parameters<typeof isOurs>[0]) => void (isOurs(to) && chrome.tabs.reload(tab));
  onCommitted.addListener(arrive);
  onReferenceFragmentUpdated.addListener(reload);
  const hasArrived = await within(
    OPENING_MS,
    chrome.tabs.update(tab, { url }).then(() => promise),
  );
  onCommitted.removeListener(arrive);
  onReferenceFragmentUpdated.removeListener(reload);
  return Boolean(hasArrived);
}

async function pause(reason: string): Promise<void> {
  await change({ isGoing: false });
  await call("pause/", { reason });
}

function call(path: string, body?: object, method?: string): Promise<void> {
  return oneAtATime(async () => {
    const id = state.batch?.view.id;
    if (!id) return;
    const view = await api<BatchView>(`batches/${id}/${path}`, body, account(), method).catch(
      async (error) => {
        if (error instanceof ServerError && error.status === 404) await close();
        throw error;
      },
    );
    if (state.batch?.view.id === id)
      await change({ view, isGoing: state.batch.isGoing && view.status === "running" });
  });
}

async function open(view: BatchView): Promise<void> {
  if (state.batch?.isGoing) throw new Error(`“${state.batch.view.name}” is under way. Stop it first.`);
  await save({ batch: { view, page: `${account().origin}/batches/${view.id}/` } });
  announce();
}

async function close(): Promise<void> {
  const isOurs = Boolean(ownRun());
  await save({ batch: undefined });
  if (isOurs) void inTurn(() => press({ button: "stop" }));
  announce();
}

async function change(changes: Partial<OpenBatch>): Promise<void> {
  if (state.batch) await save({ batch: { ...state.batch, ...changes } });
  announce();
}

/** The server has to know all that happened in a row before it judges that row. */
async function delivered(): Promise<void> {
  await reports.wake();
  if (waiting.length > 0) throw unreachable(account().origin);
}

const currentSitting = async () =>
  (await chrome.storage.session.get<{ sitting?: Sitting }>("sitting")).sitting;

const ownRun = () => (state.run?.view.execution === state.batch?.execution ? state.run : undefined);

const isOnARow = () =>
  Boolean(ownRun()?.view.step) && state.batch?.view.open_row?.execution === state.batch?.execution;
