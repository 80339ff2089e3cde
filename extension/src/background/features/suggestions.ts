/** Suggests procedures on sites where the person has opted in, by sending the server their recent actions. */
import type { Action, OfferReply } from "../../shared/messages";
import { originOf } from "../../shared/origins";
import type { Element, Event, InquiryView } from "../../shared/protocol";
import { broadcastStatus } from "../base/status";
import { save, state } from "../base/store";
import { callInTab, syncContentScripts } from "../tabs/injection";
import { pageConfigFor } from "../tabs/page-config";
import { lastScannedPage, screenOf } from "../tabs/pages";
import { createInquiry, waitForFinalFindings } from "./inquiries";
import { startRun } from "./launch";
import { FOREVER, snoozeOffers } from "./snooze";

const RECENT_EVENTS_KEPT = 10;
// After a longer pause, an action belongs to another task.
const TASK_GAP_MS = 3 * 60_000;
// A page that changes later than this is not reacting to the action.
const RESULT_MS = 10_000;
const MAX_SCREENS_PER_ACTION = 3;
const OFFER_MS = 45_000;

let awaited: { tab: number; screens: number; url?: string } | undefined;
/** Rises with each action and screen, so that a response to an earlier one is dropped. */
let generation = 0;
let isAsking = false;

export async function setSuggestionsEnabled(site: string, isOn: boolean): Promise<void> {
  const others = state.noticed?.filter((each) => each !== site) ?? [];
  await save({ noticed: isOn ? [...others, site] : others, trail: undefined, offer: undefined });
  await syncContentScripts();
  broadcastStatus();
}

export async function trackAction(tab: number, { type, timestamp, snapshot, value, implied }: Action) {
  const top = lastScannedPage(tab, snapshot.layout)?.top;
  if (implied || !top || type === "scroll" || (type === "key" && value === "Escape")) return;
  const dom = snapshot.target?.dom && withoutState(snapshot.target.dom);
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
  const recent = (timestamp - (last?.timestamp ?? 0) < TASK_GAP_MS && state.trail) || [];
  const continuesTyping = type === "input" && last?.type === type && last.target?.dom?.ref === dom?.ref;
  await save({
    trail: [...recent.slice(0, continuesTyping ? -1 : undefined), event].slice(-RECENT_EVENTS_KEPT),
  });
  awaited = { tab, screens: 0 };
  generation += 1;
}

export function trackScreen(tab: number): void {
  const [url, { trail: recent = [] }] = [lastScannedPage(tab)?.top.url, state];
  const isAResult = recent.length > 1 && Date.now() - (recent.at(-1)?.timestamp ?? 0) < RESULT_MS;
  const isWanted = isAResult && awaited && (awaited.screens < MAX_SCREENS_PER_ACTION || awaited.url !== url);
  const hasLeftAnOffer = state.offer?.tab === tab && state.offer.url !== url;
  if (!(isWanted || hasLeftAnOffer)) return;
  awaited = { tab, url, screens: (awaited?.screens ?? 0) + 1 };
  generation += 1;
  void fetchSuggestion().catch(() => undefined);
}

/** Ask the server for a suggestion for the latest screen, one inquiry at a time. */
async function fetchSuggestion(): Promise<void> {
  if (isAsking) return;
  isAsking = true;
  try {
    for (let asked = -1; asked !== generation && awaited?.screens; ) {
      const [{ tab }, page] = [awaited, lastScannedPage(awaited.tab)];
      if (!page || pageConfigFor(tab, page.top.url).watch !== "suggestions") return;
      asked = generation;
      const whole = screenOf(tab, page);
      const screen = { ...whole, elements: whole.elements?.map(withoutState) };
      const first = await createInquiry({ session_id: state.client, events: state.trail, screen });
      const view = await waitForFinalFindings(first, () => asked === generation);
      if (asked === generation) await updateOffer(tab, page.top.url, view);
    }
  } finally {
    isAsking = false;
  }
}

/** Show, move or hide the offer. It follows the person from step to step until it expires, and is not repeated. */
async function updateOffer(tab: number, url: string, { findings }: InquiryView): Promise<void> {
  const [suggestion, now, shownIn] = [findings?.selection, Date.now(), state.offer?.tab];
  const current = state.offer && state.offer.until > now ? state.offer : undefined;
  if (suggestion && suggestion.procedure === current?.suggestion.procedure) {
    await save({ offer: { ...current, suggestion, tab, url } });
  } else if (suggestion && (state.silenced?.[suggestion.procedure] ?? 0) < now) {
    await save({ offer: { suggestion, tab, url, until: now + OFFER_MS } });
    await snoozeOffers(suggestion.procedure);
  } else if (shownIn !== undefined) {
    await save({ offer: current && { ...current, tab: undefined } });
  }
  for (const each of new Set([shownIn, state.offer?.tab]))
    if (each !== undefined) void callInTab(each, "sync");
}

export async function answerOffer(answer: OfferReply, { id, url }: chrome.tabs.Tab): Promise<void> {
  if (id === undefined || state.offer?.tab !== id) return;
  const { procedure, join_at } = state.offer.suggestion;
  if (answer === "join") await startRun({ procedure, join_at, origin: originOf(url) }, id);
  if (answer === "decline") await snoozeOffers(procedure, FOREVER);
  await save({ offer: undefined });
  await callInTab(id, "sync");
  broadcastStatus();
}

/** Strip an element's value and state, which are not needed to recognise a task. */
function withoutState({ state: _, ...element }: Element): Element {
  return element;
}
