/** Has each act performed once, whatever dies meanwhile. */
import { isAt } from "../shared/addresses";
import { newId } from "../shared/ids";
import type { Result, Word } from "../shared/messages";
import { isOn } from "../shared/origins";
import type { Act } from "../shared/protocol";
import { callIn } from "./duties";
import { lowerGuard, raiseGuard } from "./effects/guard";
import { noteCause } from "./effects/log";
import { followView, release } from "./effects/reporting";
import { guideIn, queue } from "./guidance";
import { save, state, waiting } from "./store";
import { keptSecrets } from "./task-secrets";

const REMEMBERED = 20;
// A page that outlived the service worker is still trying to say what came of its act.
const LATE_MS = 3000;
// The page may be showing a native dialog, which the person has to answer.
const SILENCE_MS = 60_000;

interface Taken {
  id: string;
  tab?: number;
  /** Runs until its result is in. */
  silence?: number;
}

/** The last act that this service worker has taken up. */
let current: Taken | undefined;

/** Call with each view. */
export async function act(): Promise<void> {
  const { run } = state;
  followView(run?.view);
  const wanted = run?.view.pilot?.act;
  if (wanted?.id === current?.id) return;
  halt();
  current = undefined;
  if (!(run && wanted?.id)) return;
  const { id } = wanted;
  const own: Taken = { id, tab: run.tab };
  current = own;
  const isBegun = state.begun?.includes(id);
  own.silence = setTimeout(() => giveUp(id), isBegun ? LATE_MS : SILENCE_MS);
  if (isBegun) return;
  await save({ begun: [...(state.begun ?? []), id].slice(-REMEMBERED) });
  const isHeld = waiting.some(({ report }) => report.type === "run.press" && report.button === "hold");
  if (isHeld || current !== own || !state.run || run.tab === undefined) return withhold(id, run.tab);
  await (wanted.allowed ? raiseGuard(run.tab, wanted.allowed) : lowerGuard());
  noteCause(id, { tab: run.tab, at: Date.now(), allowed: wanted.allowed });
  if (wanted.releases) release();
  if (wanted.action === "navigate" || wanted.action === "tab") return move(id, wanted, run.tab);
  const value = wanted.secret && run.view.task ? (await keptSecrets())[wanted.secret] : wanted.value;
  if (wanted.secret && !value)
    return reportResult({ act: id, outcome: "failed", reason: "I no longer have that secret." });
  const isTaken = await tell(run.tab, { type: "act", act: { ...wanted, value } }).catch(
    (error) =>
      // Any other failure leaves open whether the page has it.
      !/Receiving end does not exist|No tab/.test(String(error)),
  );
  if (!isTaken) await withhold(id, run.tab);
  else if (wanted.releases) await reportResult({ act: id, outcome: "done" });
}

/** Keeps an act that has not begun from beginning. */
export function halt(): void {
  if (current?.tab !== undefined && current.silence)
    tell(current.tab, { type: "halt" }).catch(() => undefined);
}

/** The page that an act was sent to has gone, and with it any word of what came of that. */
export function onPageGone(tab: number): void {
  if (current?.tab !== tab || !current.silence) return;
  clearTimeout(current.silence);
  current.silence = setTimeout(giveUp, LATE_MS, current.id);
}

export async function reportResult({ act, outcome, reason, opens }: Result): Promise<void> {
  if (current?.id === act) {
    clearTimeout(current.silence);
    current.silence = undefined;
  }
  const { run } = state;
  if (!run) return;
  await queue({ type: "run.result", id: newId(), execution: run.view.execution, act, outcome, reason });
  if (!(opens && isOn(run.view.origins, opens) && run.tab !== undefined)) return;
  // The person may be in another window by now.
  const { id: openerTabId, windowId } = await chrome.tabs.get(run.tab);
  await guideIn((await chrome.tabs.create({ url: opens, openerTabId, windowId })).id);
}

export const tell = <T>(tab: number, word: Word): Promise<T | undefined> =>
  chrome.tabs.sendMessage(tab, word);

function giveUp(id: string): void {
  if (current?.id === id) void reportResult({ act: id, outcome: "unknown" });
}

async function withhold(id: string, tab: number | undefined): Promise<void> {
  const url = tab === undefined ? undefined : (await chrome.tabs.get(tab).catch(() => undefined))?.url;
  // No screen will come from there.
  if (url?.startsWith("http") && !isOn(state.run?.view.origins ?? [], url))
    return reportResult({ act: id, outcome: "failed", reason: "This tab has gone to another site." });
  await reportResult({ act: id, outcome: "withheld", reason: "The page went away." });
  if (tab !== undefined) await callIn(tab, "rescan");
}

async function move(id: string, { action, url, value }: Act, tab: number): Promise<void> {
  const origins = state.run?.view.origins ?? [];
  if (!isOn(origins, url)) return reportResult({ act: id, outcome: "failed", reason: "Go there yourself." });
  await reportResult({ act: id, outcome: "done" });
  if (action === "navigate") return void (await chrome.tabs.update(tab, { url }));
  const others = (await chrome.tabs.query({})).filter((each) => each.id !== tab && isOn(origins, each.url));
  const fitting = others.filter((each) => (value ? isAt(value, each.url) : each.url === url));
  // Of several, none is known to be the right one.
  const open = fitting[1] ? fitting.find((each) => each.url === url) : fitting[0];
  const next =
    open?.id === undefined ? chrome.tabs.create({ url }) : chrome.tabs.update(open.id, { active: true });
  await guideIn((await next)?.id);
}
