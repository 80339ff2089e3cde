/** Sends each act, an action that the autopilot performs, to its page at most once, even if the worker restarts. */

import { newId } from "../../shared/encoding";
import type { ActResult } from "../../shared/messages";
import { matchesOrigin } from "../../shared/origins";
import type { Act } from "../../shared/protocol";
import { because } from "../../shared/sentences";
import { matchesPattern } from "../../shared/url-patterns";
import { isAgentStep } from "../../shared/wording";
import { inEventOrder } from "../base/event-order";
import { pendingReports, save, state } from "../base/store";
import { loadTaskSecrets } from "../base/task-secrets";
import { logCause } from "../tabs/effects/request-log";
import { blockWrites, unblockWrites } from "../tabs/effects/write-blocker";
import { callInTab, findTab, sendToTab } from "../tabs/injection";
import { releaseHeldRequests, syncEffectsWithView } from "./effects";
import { setRunTab } from "./observations";
import { queueReport } from "./reports";

const ACT_IDS_KEPT = 20;
// A page that outlived the service worker may still deliver its act's result.
const LATE_RESULT_MS = 3000;
// The page may be showing a native dialog, which the person has to answer.
const RESULT_TIMEOUT_MS = 60_000;
// A tab in the background cannot be photographed.
const PICTURE_MS = 2500;

interface CurrentAct {
  id: string;
  tab?: number;
  /** Runs until the act's result arrives. */
  timeout?: number;
}

/** The last act that this service worker has dispatched. */
let current: CurrentAct | undefined;
let pointedAt: string | undefined;
let pictured: { id: string; until: number } | undefined;

/** Dispatch the act in the run's view if it is new, and cancel the previous one. Call it with each view. */
export async function dispatchAct(): Promise<void> {
  const { run } = state;
  syncEffectsWithView(run?.view);
  const wanted = run?.view.pilot?.act;
  if (wanted?.id === current?.id || awaitsPicture(wanted?.id)) return;
  cancelAct();
  current = undefined;
  if (!(run && wanted?.id)) return;
  const { id } = wanted;
  const own: CurrentAct = { id, tab: run.tab };
  current = own;
  if (wanted.action === "click") pointedAt = wanted.control?.ref;
  const isBegun = state.begun?.includes(id);
  own.timeout = setTimeout(() => reportUnknown(id), isBegun ? LATE_RESULT_MS : RESULT_TIMEOUT_MS);
  if (isBegun) return;
  await save({ begun: [...(state.begun ?? []), id].slice(-ACT_IDS_KEPT) });
  const isHeld = pendingReports.some(({ report }) => report.type === "run.press" && report.button === "hold");
  if (isHeld || current !== own || !state.run || run.tab === undefined) return reportNotStarted(id, run.tab);
  await (wanted.allowed ? blockWrites(run.tab, wanted.allowed) : unblockWrites());
  logCause(id, { tab: run.tab, at: Date.now(), allowed: wanted.allowed });
  if (wanted.releases) releaseHeldRequests();
  if (wanted.action === "navigate" || wanted.action === "tab") return performNavigation(id, wanted, run.tab);
  const value = wanted.secret && run.view.task ? (await loadTaskSecrets())[wanted.secret] : wanted.value;
  if (wanted.secret && !value)
    return reportResult({ act: id, outcome: "failed", ...because("I no longer have that secret.") });
  const isAccepted = await sendToTab(run.tab, { type: "act", act: { ...wanted, value } }).catch(
    (error) =>
      // After any other failure, the page may have received the act.
      !/Receiving end does not exist|No tab/.test(String(error)),
  );
  if (!isAccepted) await reportNotStarted(id, run.tab);
  else if (wanted.releases) await reportResult({ act: id, outcome: "done" });
}

/** Return the control that was clicked last, where a person's pointer would rest. */
export function lastClicked(): string | undefined {
  return pointedAt;
}

/** Whether an agent's act still waits for the screenshot of its control, which a saved procedure shows. */
function awaitsPicture(id: string | undefined): boolean {
  const view = state.run?.view;
  if (!(id && view?.step?.describe && isAgentStep(view))) return false;
  if (pictured?.id !== id) {
    pictured = { id, until: Date.now() + PICTURE_MS };
    setTimeout(() => void inEventOrder(dispatchAct), PICTURE_MS + 10);
  }
  return Date.now() < pictured.until;
}

/** Cancel the current act if the page has not begun it. */
export function cancelAct(): void {
  if (current?.tab !== undefined && current.timeout)
    sendToTab(current.tab, { type: "halt" }).catch(() => undefined);
}

/** Shorten the wait for an act's result, since its page has unloaded and may never send it. */
export function onActPageUnloaded(tab: number): void {
  if (current?.tab !== tab || !current.timeout) return;
  clearTimeout(current.timeout);
  current.timeout = setTimeout(reportUnknown, LATE_RESULT_MS, current.id);
}

export async function reportResult({ act, outcome, reason, sentence, opens }: ActResult): Promise<void> {
  if (current?.id === act) {
    clearTimeout(current.timeout);
    current.timeout = undefined;
  }
  const { run } = state;
  if (!run) return;
  await queueReport({
    type: "run.result",
    id: newId(),
    execution: run.view.execution,
    act,
    outcome,
    reason,
    sentence,
  });
  if (!(opens && matchesOrigin(run.view.origins, opens) && run.tab !== undefined)) return;
  // The person may be in another window by now.
  const { id: openerTabId, windowId } = await chrome.tabs.get(run.tab);
  await setRunTab((await chrome.tabs.create({ url: opens, openerTabId, windowId })).id);
}

function reportUnknown(id: string): void {
  if (current?.id === id) void reportResult({ act: id, outcome: "unknown" });
}

async function reportNotStarted(id: string, tab: number | undefined): Promise<void> {
  const url = (await findTab(tab))?.url;
  // Another site sends no screen, so the server would never retry the act.
  if (url?.startsWith("http") && !matchesOrigin(state.run?.view.origins ?? [], url))
    return reportResult({ act: id, outcome: "failed", ...because("This tab has gone to another site.") });
  await reportResult({ act: id, outcome: "withheld", ...because("The page was closed or replaced.") });
  if (tab !== undefined) await callInTab(tab, "rescan");
}

async function performNavigation(id: string, { action, url, value }: Act, tab: number): Promise<void> {
  const origins = state.run?.view.origins ?? [];
  if (!matchesOrigin(origins, url))
    return reportResult({
      act: id,
      outcome: "failed",
      ...because("That page is outside this run’s sites. Go there yourself."),
    });
  await reportResult({ act: id, outcome: "done" });
  // Going to the present address loads nothing if that has a fragment.
  if (action === "navigate" && url?.includes("#") && (await findTab(tab))?.url === url)
    return chrome.tabs.reload(tab);
  if (action === "navigate") return void (await chrome.tabs.update(tab, { url }));
  const others = (await chrome.tabs.query({})).filter(
    (each) => each.id !== tab && matchesOrigin(origins, each.url),
  );
  const matching = others.filter((each) => (value ? matchesPattern(value, each.url) : each.url === url));
  // If several tabs match the pattern, only one with the exact URL is reused.
  const open = matching[1] ? matching.find((each) => each.url === url) : matching[0];
  const next =
    open?.id === undefined ? chrome.tabs.create({ url }) : chrome.tabs.update(open.id, { active: true });
  await setRunTab((await next)?.id);
}
