/** Sends a run's reports over the socket, in order and until each is acknowledged, and passes the replies on. */
import { newId } from "../../shared/encoding";
import type { Problem, RunView } from "../../shared/protocol";
import { ScreenDiffer } from "../../shared/screen-diff";
import { sleep } from "../../shared/timing";
import { ServerError } from "../base/rest";
import { RetryQueue } from "../base/retry-queue";
import { Socket, type SocketRequest } from "../base/socket";
import { setProblem } from "../base/status";
import { database, loaded, pendingReports, type Report, state } from "../base/store";

const screenDiffer = new ScreenDiffer();
let listeners: {
  onView(view: RunView): Promise<void>;
  /** The server no longer has the run, or no longer lets this member see it. */
  onRunGone(execution: string): Promise<void>;
};

export const reportQueue = new RetryQueue("reports", sendNext, (problem) => setProblem("socket", problem));
export const socket = new Socket(onPush, () => void reportQueue.wake());

export function setReportListeners(given: typeof listeners): void {
  listeners = given;
}

/** Queue a report. Sending starts at once, and the promise resolves when it is stored. */
export async function queueReport(report: Report): Promise<void> {
  const key = sleep(0).then(async () => (await database).add("reports", report));
  pendingReports.push({ report, key });
  void reportQueue.wake();
  await key;
}

async function sendNext(): Promise<boolean> {
  await loaded;
  const [first, following] = pendingReports;
  if (!first) return keepSocketOpen();
  // Of two screens in a row, only the second is sent.
  if (!(first.report.type === "run.screen" && following?.report.type === "run.screen"))
    await sendReport(first.report);
  if (pendingReports[0] === first) pendingReports.shift();
  // The next report does not wait for this deletion, since sending one twice is harmless.
  void Promise.all([database, first.key]).then(([db, key]) => db.delete("reports", key));
  return true;
}

/** Keep the socket open while a run is active, to hear of a Stop in the portal, and close it otherwise. */
async function keepSocketOpen(): Promise<false> {
  const view = state.run?.view;
  if (!view?.step) socket.close();
  else if (!socket.isOpen) await sendReport({ type: "run.resume", id: newId(), execution: view.execution });
  return false;
}

async function sendReport(request: SocketRequest & { execution: string }): Promise<void> {
  try {
    const screen =
      request.type === "run.screen" && screenDiffer.prepare(request.execution, request.id, request.screen);
    const view = await socket.request(screen ? { ...request, ...screen.body } : request);
    if (screen) screen.sent();
    await listeners.onView(view);
  } catch (error) {
    if (!(error instanceof ServerError) || error.isRetryable) throw error;
    if (error.status === 409 && screenDiffer.reset()) await sendReport(request);
    else if (request.type === "run.press" && /^(do|auto)$/.test(request.button) && error.status !== 404)
      setProblem("run", error.message);
    else if (error.status === 403 || error.status === 404) await listeners.onRunGone(request.execution);
    else console.warn("The server refused a report.", error);
  }
}

function onPush(message: RunView | Problem): void {
  if (message.type === "run.view") void listeners.onView(message);
  else if (message.status === 404 && state.run) void listeners.onRunGone(state.run.view.execution);
}
