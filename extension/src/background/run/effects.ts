/** Reports a run's effects when the server asks for them, and the requests that the write blocker has held. */

import { isAutopilotActive, wasApprovalDeclined } from "../../shared/autopilot";
import { newId } from "../../shared/encoding";
import type { PageRequest, RequestVerdict } from "../../shared/messages";
import { isUnsafe } from "../../shared/page-world";
import type { AwaitedEffects, Effect, PilotView, RunView } from "../../shared/protocol";
import { sleep } from "../../shared/timing";
import { inEventOrder } from "../base/event-order";
import { state } from "../base/store";
import type { Cause, LoggedRequest } from "../tabs/effects/attribution";
import {
  causeOf,
  effectsFor,
  logRequest,
  requestsByCause,
  TYPED_URL_PREFIX,
  takeChangedEffects,
} from "../tabs/effects/request-log";
import { waitForResponses } from "../tabs/effects/responses";
import {
  actForbidding,
  forgetHeld,
  holdOrSend,
  releaseHeld,
  unblockWrites,
} from "../tabs/effects/write-blocker";
import { callInTab } from "../tabs/injection";
import { queueReport } from "./reports";

// How often an open step is checked for later requests.
const RECHECK_MS = 250;
/** The server's latest request for effects. */
let awaited: AwaitedEffects | undefined;
let pilot: PilotView | undefined;
let step = { key: "", since: 0 };
/** Requests that the browser blocked, which cannot be sent again. */
let blocked: LoggedRequest[] = [];

export async function onPageRequest(tab: number, sent: PageRequest): Promise<RequestVerdict> {
  const request = logRequest(tab, sent);
  if (!sent.canWait) return "send";
  const [cause, verdict] = [actForbidding(request), holdOrSend(request)];
  if (cause) await reportHeld(cause, request, false);
  return verdict;
}

export function releaseHeldRequests(): void {
  releaseHeld(blocked);
  blocked = [];
}

/** Update the write blocker for a view, and report the effects that it awaits. Call it with each view. */
export function syncEffectsWithView(view: RunView | undefined): void {
  const key = `${view?.execution} ${view?.step?.number}`;
  if (key !== step.key) [step, awaited] = [{ key, since: Date.now() }, undefined];
  if (!isAutopilotActive(view?.pilot) || wasApprovalDeclined(pilot, view?.pilot)) {
    blocked = [];
    forgetHeld();
  }
  pilot = view?.pilot;
  if (!isAutopilotActive(pilot)) void unblockWrites();
  const awaits = view?.awaits;
  if (!awaits || awaits.cause === awaited?.cause) return;
  awaited = awaits;
  void reportAwaitedEffects(view, awaits, () => awaited === awaits);
}

/** Report an action's effects once its requests end, and again if it sends more while its step is open. */
async function reportAwaitedEffects(
  { execution }: RunView,
  awaits: AwaitedEffects,
  isWanted: () => boolean,
): Promise<void> {
  const { since } = step;
  const isAwaitedCause = ({ ids, lastAt }: Cause) =>
    awaits.cause ? ids.includes(awaits.cause) : lastAt >= since;
  const awaitedCauses = () => [...requestsByCause()].filter(([cause]) => isAwaitedCause(cause));
  const own = () => awaitedCauses().flatMap(([, requests]) => requests);
  const mayBeTyping = pilot?.status !== "working" && awaits.expected?.[0]?.trigger === "leaving";
  const isStillTyping = () => mayBeTyping && [...requestsByCause().keys()].slice(-1).some(isAwaitedCause);
  const send = async (effects?: Effect[]) => {
    const earlier = takeChangedEffects((ids) => ids.filter((id) => id !== awaits.cause));
    const dialogs = own().flatMap(({ dialog }) => dialog ?? []);
    const dialog = dialogs.findLast(({ kind }) => kind !== "alert") ?? dialogs[0];
    await queueReport({
      type: "run.effects",
      id: newId(),
      execution,
      cause: awaits.cause,
      effects,
      earlier,
      dialog,
    });
    if (state.run?.tab !== undefined) void callInTab(state.run.tab, "rescan");
  };
  // A restarted worker has not seen the action, so it reports no effects.
  if (awaits.cause && awaitedCauses().length === 0) return inEventOrder(() => send());
  const fingerprint = () =>
    JSON.stringify(effectsFor(own()).filter((each) => isUnsafe(each) || each.kind === "page"));
  for (let sent: string | undefined; isWanted(); await sleep(RECHECK_MS)) {
    if (fingerprint() === sent) continue;
    await waitForResponses(own, awaits, { isWanted, isStillTyping });
    sent = fingerprint();
    if (isWanted()) await inEventOrder(() => send(effectsFor(own())));
  }
}

export function onUnannounced(request: LoggedRequest, hasEscaped: boolean): void {
  const cause = actForbidding(request);
  if (!hasEscaped && !cause) request.isHeld = true;
  if (!cause) return;
  if (!hasEscaped) blocked.push(Object.assign(request, { isHeld: true }));
  void reportHeld(cause, request, hasEscaped);
}

/** Leave Chromium's error page, whose automatic reload would follow a link that writes a second time. */
export function onErrorPage(request: LoggedRequest, tab: number): void {
  const cause = causeOf(request);
  const isReloaded = !isUnsafe(request.effect) && !request.effect.redirect;
  const mayWrite = cause && !cause.allowed && !cause.ids[0]?.startsWith(TYPED_URL_PREFIX);
  if (isAutopilotActive(pilot) && isReloaded && mayWrite)
    void chrome.tabs.update(tab, { url: new URL(request.url).origin });
}

function reportHeld({ ids: [act = ""] }: Cause, request: LoggedRequest, has_escaped: boolean): Promise<void> {
  const { kind } = request.trigger;
  const effect = { ...request.effect, trigger: kind === "input" ? undefined : kind };
  return inEventOrder(async () => {
    const execution = state.run?.view.execution;
    const held = { act, requests: [effect], has_escaped, is_certain: kind !== undefined };
    if (execution) await queueReport({ type: "run.held", id: newId(), execution, ...held });
  });
}
