/** Runs a batch's rows one after another. The server picks the next row and judges each. */

import type { BatchRequest, BatchView, ListedBatch, OpenBatch } from "../../shared/batches";
import { t } from "../../shared/i18n";
import { matchesOrigin, originOf } from "../../shared/origins";
import type { Template } from "../../shared/sentences";
import { serialQueue, withTimeout } from "../../shared/timing";
import { inEventOrder } from "../base/event-order";
import { api, listAll, remove, requireAccount, ServerError, unreachable } from "../base/rest";
import { RetryQueue } from "../base/retry-queue";
import { broadcastStatus, setProblem } from "../base/status";
import { help, loaded, pendingReports, save, state } from "../base/store";
import { cancelAct } from "../run/acts";
import { openRun, pressButton } from "../run/lifecycle";
import { reportQueue } from "../run/reports";
import { findTab } from "../tabs/injection";

const PAGE_LOAD_MS = 30_000;

/** The tab that the batch works in. Session storage keeps it under the key `sitting` until the browser closes. */
interface BatchTab {
  tab?: number;
  /** The origins of the run that last used the tab. */
  origins?: string[];
}

/** Serializes the batch's API calls, so that an older response cannot replace a newer one. */
const serially = serialQueue();

/** Starts the next row. Wake it whenever a run ends. */
export const batchQueue = new RetryQueue("rows", advanceBatch, (problem) => setProblem("batch", problem));

export async function handleBatchRequest(request: BatchRequest): Promise<unknown> {
  switch (request.does) {
    case "list":
      return listAll<ListedBatch>("batches/", { user: requireAccount().email });
    case "create": {
      const { procedure, name, content, tab } = request;
      const url = tab === undefined ? undefined : (await chrome.tabs.get(tab)).url;
      const site = help.sites.find(({ procedures }) => procedures.some(({ id }) => id === procedure));
      const origin = site && matchesOrigin(site.origins, url) ? originOf(url) : undefined;
      return open(await api("batches/", { procedure, name, content, origin, locale: navigator.language }));
    }
    case "open":
      return open(await api(`batches/${request.id}/`));
    case "refresh":
      return callBatchApi("");
    case "choose":
      return callBatchApi("", request.choices, "PATCH");
    case "start":
      return start();
    case "approve":
      return callBatchApi("approve/", { approval: request.approval });
    case "settle":
      if (request.row === state.batch?.view.open_row?.number) cancelAct();
      await flushReports();
      await callBatchApi(`rows/${request.row}/settle/`, { verdict: request.verdict });
      return void batchQueue.wake();
    case "pause":
    case "stop":
      // Stop locally first, so that it also works offline.
      cancelAct();
      await updateBatch({ isGoing: false });
      if (batchRun())
        await inEventOrder(() => pressButton({ button: request.does === "stop" ? "stop" : "hold" }));
      await flushReports();
      return callBatchApi(`${request.does}/`, {});
    case "discard":
      await remove(`batches/${state.batch?.view.id}/`);
      return close();
    case "close":
      return close();
  }
}

async function start(): Promise<void> {
  const batchTab = await storedBatchTab();
  const hasPage = Boolean(batchTab && batchRun()?.tab !== undefined);
  await flushReports();
  await callBatchApi("start/", { client: state.client, has_page: hasPage });
  await chrome.storage.session.set({ sitting: batchTab ?? {} });
  await updateBatch({ isGoing: state.batch?.view.status === "running" });
  const view = isRowRunning() ? batchRun()?.view : undefined;
  if (view?.paused) await inEventOrder(() => pressButton({ button: "resume" }));
  if (view) await inEventOrder(() => pressButton({ button: "auto", inputs: {} }));
  void batchQueue.wake();
}

async function advanceBatch(): Promise<false> {
  await loaded;
  try {
    if (state.batch?.isGoing && !(await storedBatchTab())) await pause("The browser was closed.");
    if (!(state.batch?.isGoing || state.batch?.view.open_row || batchRun()) || isRowRunning()) return false;
    await inEventOrder(async () => batchRun() && pressButton({ button: "stop" }));
    await flushReports();
    if (state.batch?.isGoing && (state.recording || state.run?.view.step))
      await pause("You started another run or a recording.");
    await (state.batch?.isGoing ? callBatchApi("next/", { client: state.client }) : callBatchApi(""));
    const row = state.batch?.isGoing && state.batch.view.open_row;
    if (row) await startRow(row);
  } catch (error) {
    // An error that is not retryable pauses the batch, since a retry would be refused too.
    if (!(error instanceof ServerError) || error.isRetryable) throw error;
    if (state.batch)
      await updateBatch({ isGoing: false, view: { ...state.batch.view, reason: error.message } });
  }
  return false;
}

/** Start a row's run on a freshly loaded page, so that no form keeps values from the last row. */
async function startRow({ execution, start_url }: NonNullable<BatchView["open_row"]>): Promise<void> {
  const { tab, origins = [] } = (await storedBatchTab()) ?? {};
  const old = await findTab(tab);
  // The person may have taken the tab elsewhere meanwhile.
  const kept = old && matchesOrigin(origins, old.url) ? tab : undefined;
  if (kept !== undefined && start_url && !(await loadFresh(kept, start_url)))
    return pause("The procedure’s first page did not open.");
  const id = kept ?? (start_url ? (await chrome.tabs.create({ url: start_url })).id : undefined);
  await inEventOrder(async () => {
    if (!state.batch?.isGoing || state.recording || state.run?.view.step) return void batchQueue.wake();
    await updateBatch({ execution });
    await openRun({ type: "run.resume", id: execution, execution }, id, { keepsFocus: true });
    await chrome.storage.session.set({ sitting: { tab: state.run?.tab, origins: state.run?.view.origins } });
    // The batch may have been stopped from the portal while the page was opening.
    if (!isRowRunning()) void batchQueue.wake();
  });
}

/** Navigate a tab and return whether it got a new document. A change of the fragment alone forces a reload. */
async function loadFresh(tab: number, url: string): Promise<boolean> {
  const { onCommitted, onReferenceFragmentUpdated } = chrome.webNavigation;
  const { promise, resolve } = Promise.withResolvers<true>();
  const isOurs = ({ tabId, frameId }: { tabId: number; frameId: number }) => tabId === tab && frameId === 0;
  const arrive = (to: Parameters<typeof isOurs>[0]) => void (isOurs(to) && resolve(true));
  const reload = (to: Parameters<typeof isOurs>[0]) => void (isOurs(to) && chrome.tabs.reload(tab));
  onCommitted.addListener(arrive);
  onReferenceFragmentUpdated.addListener(reload);
  const hasArrived = await withTimeout(
    PAGE_LOAD_MS,
    chrome.tabs.update(tab, { url }).then(() => promise),
  );
  onCommitted.removeListener(arrive);
  onReferenceFragmentUpdated.removeListener(reload);
  return Boolean(hasArrived);
}

async function pause(reason: Template): Promise<void> {
  await updateBatch({ isGoing: false });
  await callBatchApi("pause/", { reason });
}

function callBatchApi(path: string, body?: object, method?: string): Promise<void> {
  return serially(async () => {
    const id = state.batch?.view.id;
    if (!id) return;
    const view = await api<BatchView>(`batches/${id}/${path}`, body, requireAccount(), method).catch(
      async (error) => {
        if (error instanceof ServerError && error.status === 404) await close();
        throw error;
      },
    );
    if (state.batch?.view.id === id)
      await updateBatch({ view, isGoing: state.batch.isGoing && view.status === "running" });
  });
}

async function open(view: BatchView): Promise<void> {
  if (state.batch?.isGoing)
    throw new Error(t("“{name}” is under way. Stop it first.", { name: state.batch.view.name }));
  await save({ batch: { view, page: `${requireAccount().origin}/batches/${view.id}/` } });
  broadcastStatus();
}

async function close(): Promise<void> {
  const isOurs = Boolean(batchRun());
  await save({ batch: undefined });
  if (isOurs) void inEventOrder(() => pressButton({ button: "stop" }));
  broadcastStatus();
}

async function updateBatch(changes: Partial<OpenBatch>): Promise<void> {
  if (state.batch) await save({ batch: { ...state.batch, ...changes } });
  broadcastStatus();
}

/** Deliver all pending reports or throw. The server needs them before it judges a row. */
async function flushReports(): Promise<void> {
  await reportQueue.wake();
  if (pendingReports.length > 0) throw unreachable(requireAccount().origin);
}

const storedBatchTab = async () =>
  (await chrome.storage.session.get<{ sitting?: BatchTab }>("sitting")).sitting;

const batchRun = () => (state.run?.view.execution === state.batch?.execution ? state.run : undefined);

const isRowRunning = () =>
  Boolean(batchRun()?.view.step) && state.batch?.view.open_row?.execution === state.batch?.execution;
