/** Tells the server what the app did: in a recording for every event, and in a run when the server asks. */
import { newId } from "../../shared/ids";
import type { PageRequest, RequestVerdict } from "../../shared/messages";
import { isUnsafe } from "../../shared/page-world";
import { isDeclined, isPiloted } from "../../shared/piloting";
import type { AwaitedEffects, Effect, PilotView, RunView } from "../../shared/protocol";
import { sleep, within } from "../../shared/timing";
import { callIn, dutyOf } from "../duties";
import { queue } from "../guidance";
import { post } from "../outbox";
import { inTurn } from "../requests";
import { state } from "../store";
import type { Cause, Request } from "./attribution";
import { forbiddenBy, forgetHeld, lowerGuard, releaseHeld, verdictOn } from "./guard";
import { attributed, BY_HAND, effectsFor, isOpen, noteSending, observe } from "./log";
import { settled } from "./settling";

// Most events' effects are whole by then, and go in one upload.
const UPLOAD_MS = 1000;
// A page may put off the request of an action that is this recent.
const PUT_OFF_MS = 1500;
// How often a step that is still open is looked at for later requests.
const AGAIN_MS = 250;
// Finalizing waits this long for the last action's answer.
const LAST_ANSWER_MS = 30_000;

/** What the server has been told of each cause. */
const told = new WeakMap<Cause, string>();
let uploading: number | undefined;
/** The question that is being answered, or was answered last. */
let asked: AwaitedEffects | undefined;
let pilot: PilotView | undefined;
let step = { key: "", since: 0 };
/** Requests that the browser blocked, and that nobody can send again. */
let blocked: Request[] = [];

/** Call when a recording or a run starts or ends, and when the worker starts. */
export function watchRequests(): void {
  const isOn = Boolean(state.run || (state.recording && !state.recording.paused));
  const watches = (tab: number, initiator: string) =>
    /recording|run/.test(dutyOf(tab, initiator).watch ?? "") || (tab >= 0 && tab === state.run?.tab);
  observe(isOn ? { watches, onChange, onUnasked, onErrorPage } : undefined);
  if (!state.run) void lowerGuard();
}

export async function onPageRequest(tab: number, sent: PageRequest): Promise<RequestVerdict> {
  const request = noteSending(tab, sent);
  if (!sent.canWait) return "send";
  const [cause, verdict] = [forbiddenBy(request), verdictOn(request)];
  if (cause) await reportHeld(cause, request, false);
  return verdict;
}

export function release(): void {
  releaseHeld(blocked);
  blocked = [];
}

/** Call with each view. */
export function followView(view: RunView | undefined): void {
  const key = `${view?.execution} ${view?.step?.number}`;
  if (key !== step.key) [step, asked] = [{ key, since: Date.now() }, undefined];
  if (!isPiloted(view?.pilot) || isDeclined(pilot, view?.pilot)) {
    blocked = [];
    forgetHeld();
  }
  pilot = view?.pilot;
  if (!isPiloted(pilot)) void lowerGuard();
  const awaits = view?.awaits;
  if (!awaits || awaits.cause === asked?.cause) return;
  asked = awaits;
  void answer(view, awaits, () => asked === awaits);
}

/** Resolves once the recording's last action has been answered, and all effects are in the outbox. */
export async function concludeEffects(): Promise<void> {
  const last = () => [...attributed().values()].at(-1) ?? [];
  const [cause] = [...attributed().keys()].slice(-1);
  const isRecent = cause !== undefined && Date.now() < cause.lastAt + PUT_OFF_MS;
  if (isRecent || last().some(isOpen)) await within(LAST_ANSWER_MS, settled(last, { may_write: isRecent }));
  await inTurn(uploadEffects);
}

async function uploadEffects(): Promise<void> {
  clearTimeout(uploading);
  uploading = undefined;
  const session = state.recording?.session;
  const effects = session ? news((ids) => ids.slice(-1)) : {};
  if (session && Object.keys(effects).length > 0) await post({ session, kind: "effects", body: { effects } });
}

function onChange(): void {
  if (state.recording) uploading ??= setTimeout(() => inTurn(uploadEffects), UPLOAD_MS);
}

/** The effects that have changed since the server was last told, under each of the ids that are wanted. */
function news(wanted: (ids: string[]) => string[]): Record<string, Effect[]> {
  const found: Record<string, Effect[]> = {};
  for (const [cause, own] of attributed()) {
    const [effects, ids] = [effectsFor(own), wanted(cause.ids).filter((id) => !id.startsWith(BY_HAND))];
    const said = JSON.stringify([ids, effects]);
    if (told.get(cause) !== said) for (const id of ids) found[id] = effects;
    told.set(cause, said);
  }
  return found;
}

/** Answers again if the page sends more for the same action while its step is open. */
async function answer(
  { execution }: RunView,
  awaits: AwaitedEffects,
  isWanted: () => boolean,
): Promise<void> {
  const { since } = step;
  const isIt = ({ ids, lastAt }: Cause) => (awaits.cause ? ids.includes(awaits.cause) : lastAt >= since);
  const mine = () => [...attributed()].filter(([cause]) => isIt(cause));
  const own = () => mine().flatMap(([, requests]) => requests);
  const mayBeTyping = pilot?.status !== "working" && awaits.expected?.[0]?.trigger === "leaving";
  const isPatient = () => mayBeTyping && [...attributed().keys()].slice(-1).some(isIt);
  const send = async (effects?: Effect[]) => {
    const earlier = news((ids) => ids.filter((id) => id !== awaits.cause));
    const dialogs = own().flatMap(({ dialog }) => dialog ?? []);
    const dialog = dialogs.findLast(({ kind }) => kind !== "alert") ?? dialogs[0];
    await queue({
      type: "run.effects",
      id: newId(),
      execution,
      cause: awaits.cause,
      effects,
      earlier,
      dialog,
    });
    if (state.run?.tab !== undefined) void callIn(state.run.tab, "rescan");
  };
  // A worker that has been started again has seen nothing of it.
  if (awaits.cause && mine().length === 0) return inTurn(() => send());
  const gist = () =>
    JSON.stringify(effectsFor(own()).filter((each) => isUnsafe(each) || each.kind === "page"));
  for (let sent: string | undefined; isWanted(); await sleep(AGAIN_MS)) {
    if (gist() === sent) continue;
    await settled(own, awaits, { isWanted, isPatient });
    sent = gist();
    if (isWanted()) await inTurn(() => send(effectsFor(own())));
  }
}

function onUnasked(request: Request, hasEscaped: boolean): void {
  const cause = forbiddenBy(request);
  if (!hasEscaped && !cause) request.isHeld = true;
  if (!cause) return;
  if (!hasEscaped) blocked.push(Object.assign(request, { isHeld: true }));
  void reportHeld(cause, request, hasEscaped);
}

/** Chromium reloads its error page by itself, which would follow a link that writes a second time. */
function onErrorPage(request: Request, tab: number): void {
  const [cause] = [...attributed()].find(([, own]) => own.includes(request)) ?? [];
  const isReloaded = !isUnsafe(request.effect) && !request.effect.redirect;
  const mayWrite = cause && !cause.allowed && !cause.ids[0]?.startsWith(BY_HAND);
  if (isPiloted(pilot) && isReloaded && mayWrite)
    void chrome.tabs.update(tab, { url: new URL(request.url).origin });
}

function reportHeld({ ids: [act = ""] }: Cause, request: Request, has_escaped: boolean): Promise<void> {
  const { kind } = request.trigger;
  const effect = { ...request.effect, trigger: kind === "input" ? undefined : kind };
  return inTurn(async () => {
    const execution = state.run?.view.execution;
    const held = { act, requests: [effect], has_escaped, is_certain: kind !== undefined };
    if (execution) await queue({ type: "run.held", id: newId(), execution, ...held });
  });
}
