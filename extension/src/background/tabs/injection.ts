/** Injects scripts into the pages that need them, and calls into those pages. */
import type { ContentScriptApi, Layout, RunMessage } from "../../shared/messages";
import { originOf } from "../../shared/origins";
import type { RunView } from "../../shared/protocol";
import { serialQueue, withTimeout } from "../../shared/timing";
import { trustedPortals } from "../base/connection";
import { state } from "../base/store";
import { watchRequests } from "./effects/watching";
import { helpMatchPatterns, pageConfigFor } from "./page-config";

// A page that shows a native dialog runs no script until it is closed.
const CALL_TIMEOUT_MS = 1000;
const PUSH_TIMEOUT_MS = 100;
const ALL_PAGES = ["http://*/*", "https://*/*"];

const serially = serialQueue();

/** Register, inject and resync the scripts. Call it when a recording, a run, a portal or a site's help changes. */
export function syncContentScripts(): Promise<void> {
  return serially(async () => {
    const isRecording = Boolean(state.recording && (!state.recording.paused || state.recording.picking));
    const inFrames = { allFrames: true, matchOriginAsFallback: true };
    const portalPages = (await trustedPortals()).map((origin) => `${origin}/*`);
    await register("bridge", portalPages, {});
    watchRequests();
    await register("page-world", isRecording || state.run ? ALL_PAGES : [], { ...inFrames, world: "MAIN" });
    await register(
      "content",
      isRecording || state.run || state.pinning ? ALL_PAGES : helpMatchPatterns(),
      inFrames,
    );
    const injections = (await chrome.tabs.query({ url: ALL_PAGES })).map(async ({ id, url }) => {
      if (id === undefined) return;
      if (portalPages.includes(`${originOf(url)}/*`)) await inject(id, "bridge", false);
      const config = pageConfigFor(id, url);
      if (config.watch === "recording" || config.watch === "run")
        await inject(id, "page-world", true, "MAIN");
      if (Object.keys(config).length > 0) await inject(id, "content", true);
      await callInTab(id, "sync");
    });
    await Promise.all(injections);
  });
}

/** Return the tab, or undefined if there is none or it has been closed. */
export const findTab = async (id: number | undefined): Promise<chrome.tabs.Tab | undefined> =>
  id === undefined ? undefined : chrome.tabs.get(id).catch(() => undefined);

export async function callInAllTabs(method: "sync" | "conclude" | "rescan"): Promise<void> {
  const tabs = await chrome.tabs.query({ url: ALL_PAGES, discarded: false });
  await Promise.all(tabs.map(({ id }) => id !== undefined && callInTab(id, method)));
}

export function callInTab(tabId: number, method: "layout"): Promise<Layout[]>;
export function callInTab(tabId: number, method: keyof ContentScriptApi): Promise<unknown[]>;
export async function callInTab(tabId: number, method: keyof ContentScriptApi): Promise<unknown[]> {
  const call = chrome.scripting.executeScript({
    target: { tabId, allFrames: true },
    injectImmediately: true,
    args: [method],
    func: (name: keyof ContentScriptApi) => globalThis.stepmark?.[name](),
  });
  return ((await withTimeout(CALL_TIMEOUT_MS, call)) ?? []).map(({ result }) => result).filter(Boolean);
}

/** Push a run's next view to its page, ahead of the slower `sync` that follows. */
export function pushView(tabId: number, view: RunView): Promise<unknown> {
  return withTimeout(PUSH_TIMEOUT_MS, chrome.tabs.sendMessage(tabId, view, { frameId: 0 }));
}

function inject(
  tabId: number,
  script: string,
  allFrames: boolean,
  world: "ISOLATED" | "MAIN" = "ISOLATED",
): Promise<unknown> {
  const target = { tabId, allFrames };
  return withTimeout(
    CALL_TIMEOUT_MS,
    chrome.scripting.executeScript({ target, world, files: [`${script}.js`], injectImmediately: true }),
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

export const sendToTab = <T>(tab: number, word: RunMessage): Promise<T | undefined> =>
  chrome.tabs.sendMessage(tab, word);
