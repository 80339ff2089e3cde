/** On sites where the person has asked for it: tells the server what they do, and keeps its offers quiet. */
import type { Action, OfferReply } from "../shared/messages";
import { originOf } from "../shared/origins";
import type { Element, Event, InquiryView } from "../shared/protocol";
import { assignDuties, callIn, dutyOf } from "./duties";
import { startRun } from "./guidance";
import { inquire, settled } from "./inquiries";
import { lastSeen, screenOf } from "./pages";
import { announce } from "./status";
import { save, state } from "./store";

export const NEVER = Number.MAX_SAFE_INTEGER;
const TRAIL = 10;
// After a longer pause, an action is of another task.
const TASK_MS = 3 * 60_000;
// A page that changes later than this is not answering the action.
const RESULT_MS = 10_000;
const SCREENS_AN_ACTION = 3;
const OFFER_MS = 45_000;
// Once in a working day.
const SILENCE_MS = 12 * 3600_000;

let awaited: { tab: number; screens: number; url?: string } | undefined;
/** Rises with each action and screen, so that an answer to an earlier one is dropped. */
let turn = 0;
let isAsking = false;

export async function setNoticing(site: string, isOn: boolean): Promise<void> {
  const others = state.noticed?.filter((each) => each !== site) ?? [];
  await save({ noticed: isOn ? [...others, site] : others, trail: undefined, offer: undefined });
  await assignDuties();
  announce();
}

export async function noticeAction(tab: number, { type, timestamp, moment, value, implied }: Action) {
  const top = lastSeen(tab, moment.layout)?.top;
  if (implied || !top || type === "scroll" || (type === "key" && value === "Escape")) return;
  const dom = moment.target?.dom && unfilled(moment.target.dom);
  const chosen = ["select", "check", "key"].includes(type) ? value : undefined;
  const event: Event = {
    type,
    timestamp,
    url: top.url,
    title: top.title,
    target: dom && { dom },
    value: chosen,
  };
  const last = state.trail?.at(-1);
  const trail = (timestamp - (last?.timestamp ?? 0) < TASK_MS && state.trail) || [];
  const isMore = type === "input" && last?.type === type && last.target?.dom?.ref === dom?.ref;
  await save({ trail: [...trail.slice(0, isMore ? -1 : undefined), event].slice(-TRAIL) });
  awaited = { tab, screens: 0 };
  turn += 1;
}

export function noticeScreen(tab: number): void {
  const [url, { trail = [] }] = [lastSeen(tab)?.top.url, state];
  const isAResult = trail.length > 1 && Date.now() - (trail.at(-1)?.timestamp ?? 0) < RESULT_MS;
  const isWanted = isAResult && awaited && (awaited.screens < SCREENS_AN_ACTION || awaited.url !== url);
  const hasLeftAnOffer = state.offer?.tab === tab && state.offer.url !== url;
  if (!(isWanted || hasLeftAnOffer)) return;
  awaited = { tab, url, screens: (awaited?.screens ?? 0) + 1 };
  turn += 1;
  void ask().catch(() => undefined);
}

/** One inquiry at a time, and then only of the latest screen. */
async function ask(): Promise<void> {
  if (isAsking) return;
  isAsking = true;
  try {
    for (let asked = -1; asked !== turn && awaited?.screens; ) {
      const [{ tab }, page] = [awaited, lastSeen(awaited.tab)];
      if (!page || dutyOf(tab, page.top.url).watch !== "noticing") return;
      asked = turn;
      const whole = screenOf(tab, page);
      const screen = { ...whole, elements: whole.elements?.map(unfilled) };
      const first = await inquire({ session_id: state.client, events: state.trail, screen });
      const view = await settled(first, () => asked === turn);
      if (asked === turn) await present(tab, page.top.url, view);
    }
  } finally {
    isAsking = false;
  }
}

/** An offer follows the person from step to step until its time is up, and is not made again. */
async function present(tab: number, url: string, { findings }: InquiryView): Promise<void> {
  const [suggestion, now, shownIn] = [findings?.selection, Date.now(), state.offer?.tab];
  const standing = state.offer && state.offer.until > now ? state.offer : undefined;
  if (suggestion && suggestion.procedure === standing?.suggestion.procedure) {
    await save({ offer: { ...standing, suggestion, tab, url } });
  } else if (suggestion && (state.silenced?.[suggestion.procedure] ?? 0) < now) {
    await save({ offer: { suggestion, tab, url, until: now + OFFER_MS } });
    await silence(suggestion.procedure);
  } else if (shownIn !== undefined) {
    await save({ offer: standing && { ...standing, tab: undefined } });
  }
  for (const each of new Set([shownIn, state.offer?.tab])) if (each !== undefined) void callIn(each, "sync");
}

export async function reply(answer: OfferReply, { id, url }: chrome.tabs.Tab): Promise<void> {
  if (id === undefined || state.offer?.tab !== id) return;
  const { procedure, join_at } = state.offer.suggestion;
  if (answer === "join") await startRun({ procedure, join_at, origin: originOf(url) }, id);
  if (answer === "decline") await silence(procedure, NEVER);
  await save({ offer: undefined });
  await callIn(id, "sync");
  announce();
}

export function silence(procedure: string, until = Date.now() + SILENCE_MS): Promise<void> {
  const kept = Object.entries(state.silenced ?? {}).filter(([, time]) => time > Date.now());
  return save({
    silenced: { ...Object.fromEntries(kept), [procedure]: Math.max(until, state.silenced?.[procedure] ?? 0) },
  });
}

export async function offerAgain(): Promise<void> {
  await save({ silenced: undefined, offer: undefined });
  announce();
}

/** What is typed is no part of telling one task from another. */
function unfilled({ state: _, ...element }: Element): Element {
  return element;
}
