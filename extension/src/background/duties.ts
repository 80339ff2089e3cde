/** What each page is to do, and putting scripts only where there is something to do. */
import type { Duty, Layout, PageAgent } from "../shared/messages";
import { isOn, originOf } from "../shared/origins";
import { inOrder, within } from "../shared/timing";
import { portals } from "./connection";
import { state } from "./store";

// A page that shows a native dialog runs no script until it is closed.
const CALL_MS = 1000;
const ANYWHERE = ["http://*/*", "https://*/*"];

const oneAtATime = inOrder();

/** `url` is that of the tab's top document. */
export function dutyOf(tab: number, url: string | undefined): Duty {
  const origin = originOf(url);
  if (!origin || origin === state.account?.origin) return {};
  if (state.recording) return state.recording.paused ? {} : { watch: "recording" };
  if (!state.run) return {};
  const { view } = state.run;
  const isOnSite = isOn(view.origins, url);
  if (isOnSite && view.step) return { watch: "run", view };
  if (tab !== state.run.tab) return {};
  const hint = "This is not the page for this step.";
  return {
    view: { ...view, step: view.step && { ...view.step, phase: "elsewhere", highlight: undefined, hint } },
  };
}

/** Call when a recording or run starts or ends, or a portal becomes known. */
export function assignDuties(): Promise<void> {
  return oneAtATime(async () => {
    const isActive = Boolean((state.recording && !state.recording.paused) || state.run);
    const portalPages = (await portals()).map((origin) => `${origin}/*`);
    await register("bridge", portalPages, {});
    await register("content", isActive ? ANYWHERE : [], { allFrames: true, matchOriginAsFallback: true });
    const injections = (await chrome.tabs.query({ url: ANYWHERE })).map(async ({ id, url }) => {
      if (id === undefined) return;
      if (portalPages.includes(`${originOf(url)}/*`)) await inject(id, "bridge", false);
      if (Object.keys(dutyOf(id, url)).length > 0) await inject(id, "content", true);
      await callIn(id, "sync");
    });
    await Promise.all(injections);
  });
}

export async function callEverywhere(method: "sync" | "conclude" | "rescan"): Promise<void> {
  const tabs = await chrome.tabs.query({ url: ANYWHERE, discarded: false });
  await Promise.all(tabs.map(({ id }) => id !== undefined && callIn(id, method)));
}

export function callIn(tabId: number, method: "layout"): Promise<Layout[]>;
export function callIn(tabId: number, method: keyof PageAgent): Promise<unknown[]>;
export async function callIn(tabId: number, method: keyof PageAgent): Promise<unknown[]> {
  const call = chrome.scripting.executeScript({
    target: { tabId, allFrames: true },
    injectImmediately: true,
    args: [method],
    func: (name: keyof PageAgent) => globalThis.stepmark?.[name](),
  });
  return ((await within(CALL_MS, call)) ?? []).map(({ result }) => result).filter(Boolean);
}

function inject(tabId: number, script: string, allFrames: boolean): Promise<unknown> {
  const target = { tabId, allFrames };
  return within(
    CALL_MS,
    chrome.scripting.executeScript({ target, files: [`${script}.js`], injectImmediately: true }),
  );
}

async function register(
  id: string,
  matches: string[],
  options: Partial<chrome.scripting.RegisteredContentScript>,
) {
  const [current] = await chrome.scripting.getRegisteredContentScripts({ ids: [id] });
  if (String(current?.matches?.toSorted() ?? "") === String(matches.toSorted())) return;
  if (current) await chrome.scripting.unregisterContentScripts({ ids: [id] });
  if (matches.length === 0) return;
  const script = { id, matches, js: [`${id}.js`], runAt: "document_start" as const, ...options };
  await chrome.scripting.registerContentScripts([script]);
}
