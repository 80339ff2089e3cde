/** What each page is to do, and putting scripts only where there is something to do. */
import type { Duty, Layout, PageAgent, Privacy } from "../shared/messages";
import { isOn, matchPatternOf, originOf } from "../shared/origins";
import type { RunView, StepView } from "../shared/protocol";
import { inOrder, within } from "../shared/timing";
import { portals } from "./connection";
import { isGuarded } from "./effects/guard";
import { watchRequests } from "./effects/reporting";
import { privacyOf, siteAt } from "./sites";
import { help, state } from "./store";

// A page that shows a native dialog runs no script until it is closed.
const CALL_MS = 1000;
const HURRY_MS = 100;
const ANYWHERE = ["http://*/*", "https://*/*"];

const oneAtATime = inOrder();

/** `url` is that of the tab's top document, and `frame` the origin of the document that asks. */
export function dutyOf(tab: number, url: string | undefined, frame?: string): Duty {
  const [origin, privacy, { recording }] = [originOf(url), privacyOf(url, originOf(frame) || url), state];
  if (!origin || [origin, frame].includes(state.account?.origin)) return {};
  if (recording) {
    if (!privacy || (recording.paused && !recording.picking)) return {};
    if (recording.picking) return { picking: true, privacy };
    return { watch: "recording", aiming: state.errand?.kind === "pick", typed: recording.typed, privacy };
  }
  if (!state.run) return privacy ? helpDuty(tab, url, privacy) : {};
  const { view } = state.run;
  if (view.paused) return tab === state.run.tab ? { view } : {};
  if (view.step?.app) return tab === state.run.tab ? { view: { ...view, step: inApp(view.step) } } : {};
  if (privacy && view.step && isOn(view.origins, url))
    return { watch: "run", view, isGuarded: isGuarded(tab), privacy };
  if (tab !== state.run.tab) return {};
  return { view: { ...view, step: view.step?.kind === "action" ? elsewhere(view.step) : view.step } };
}

function helpDuty(tab: number, url: string | undefined, privacy: Privacy): Duty {
  if (state.pinning?.tab === tab) return { pinning: true, privacy };
  const site = siteAt(url);
  const pinned = site?.pins.length ? { pins: site.pins, procedures: site.procedures } : undefined;
  if (!(site && state.noticed?.includes(site.id))) return pinned ? { help: pinned, privacy } : {};
  return {
    watch: "noticing",
    help: pinned,
    offer: state.offer?.tab === tab ? state.offer : undefined,
    privacy,
  };
}

/** Where there is something to do outside a recording or a run. */
function helpedPages(): string[] {
  const sites = help.sites.filter(({ id, pins }) => pins.length > 0 || state.noticed?.includes(id));
  return [...new Set(sites.flatMap(({ origins }) => origins.map(matchPatternOf)))];
}

function elsewhere({ number, instruction, example, action, go_to }: StepView): StepView {
  const hint = "This is not the page for this step.";
  return { number, instruction, example, action, go_to, phase: "elsewhere", hint };
}

function inApp(step: StepView): StepView {
  if (step.kind !== "action") return step;
  return { ...elsewhere(step), hint: `Go on in ${step.app}, where Stepmark’s desktop client guides you.` };
}

/** Call when a recording or run starts or ends, a portal becomes known, or a site's help changes. */
export function assignDuties(): Promise<void> {
  return oneAtATime(async () => {
    const isRecording = Boolean(state.recording && (!state.recording.paused || state.recording.picking));
    const inFrames = { allFrames: true, matchOriginAsFallback: true };
    const portalPages = (await portals()).map((origin) => `${origin}/*`);
    await register("bridge", portalPages, {});
    watchRequests();
    await register("page-world", isRecording || state.run ? ANYWHERE : [], { ...inFrames, world: "MAIN" });
    await register("content", isRecording || state.run || state.pinning ? ANYWHERE : helpedPages(), inFrames);
    const injections = (await chrome.tabs.query({ url: ANYWHERE })).map(async ({ id, url }) => {
      if (id === undefined) return;
      if (portalPages.includes(`${originOf(url)}/*`)) await inject(id, "bridge", false);
      const duty = dutyOf(id, url);
      if (duty.watch === "recording" || duty.watch === "run") await inject(id, "page-world", true, "MAIN");
      if (Object.keys(duty).length > 0) await inject(id, "content", true);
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

/** Hands a page that is in the run its next view, ahead of the `sync` that follows. */
export function hurry(tabId: number, view: RunView): Promise<unknown> {
  return within(HURRY_MS, chrome.tabs.sendMessage(tabId, view, { frameId: 0 }));
}

function inject(
  tabId: number,
  script: string,
  allFrames: boolean,
  world: "ISOLATED" | "MAIN" = "ISOLATED",
): Promise<unknown> {
  const target = { tabId, allFrames };
  return within(
    CALL_MS,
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
