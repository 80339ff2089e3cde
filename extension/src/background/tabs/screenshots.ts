/**
 * Takes screenshots that show a page just before an action.
 *
 * A capture takes longer than a quick click, so a page is captured whenever it settles, and that shot is used
 * until the page changes. A shot counts only if the page's layout was the same before and after it.
 */
import { boundingRect, centre, distance, type Rect, translate } from "../../shared/geometry";
import type { ActionSnapshot, Layout } from "../../shared/messages";
import type { Target } from "../../shared/protocol";
import { sleep, withTimeout } from "../../shared/timing";
import { callInTab, findTab } from "./injection";
import { lastScannedPage, TabPage } from "./pages";

// Chrome allows two captures a second that no click has caused.
const CAPTURE_INTERVAL_MS = 550;
// A capture may never return, and later events wait for this one's screenshot.
const CAPTURE_TIMEOUT_MS = 5000;
const ACTION_SHOTS_KEPT = 20;
const DRIFT_PX = 3;

export interface Shot {
  /** The unmasked image, as a data URL. */
  image: string;
  page: TabPage;
  masks: Rect[];
}

/** A shot, and the target as positioned in it, in its own document's viewport. */
export type TargetShot = { shot: Shot; target?: Target };

const latestShots = new Map<number, Shot>();
const timers = new Map<number, number>();
const actionShots = new Map<string, { taking: Promise<Shot | undefined>; older?: Shot }>();
let lastCapture = 0;

export function scheduleCapture(tab: number): void {
  const captureIfAllowed = async () => {
    if (Date.now() - lastCapture < CAPTURE_INTERVAL_MS) return scheduleCapture(tab);
    const found = await findTab(tab);
    if (found) await capture(found, lastScannedPage(tab));
  };
  clearTimeout(timers.get(tab));
  timers.set(tab, setTimeout(captureIfAllowed, Math.max(lastCapture + CAPTURE_INTERVAL_MS - Date.now(), 10)));
}

/** Capture the page for an action. Call it directly in the message handler, where Chrome knows of the click. */
export function captureForAction(tab: chrome.tabs.Tab, id: number, snapshot: ActionSnapshot): void {
  clearTimeout(timers.get(id));
  const { layout } = snapshot;
  const shot = latestShots.get(id);
  const before = lastScannedPage(id, layout);
  const taking =
    shot && before && showsVersionOf(shot, before) ? Promise.resolve(shot) : capture(tab, before);
  actionShots.set(snapshot.id, { taking, older: shot });
  for (const old of [...actionShots.keys()].slice(0, -ACTION_SHOTS_KEPT)) actionShots.delete(old);
}

/** Return a shot of the page as it was last scanned, taking one only if it has changed since the latest. */
export async function captureSettled(id: number): Promise<Shot | undefined> {
  clearTimeout(timers.get(id));
  const [shot, page] = [latestShots.get(id), lastScannedPage(id)];
  if (shot && page && showsVersionOf(shot, page)) return shot;
  await sleep(lastCapture + CAPTURE_INTERVAL_MS - Date.now());
  return capture(await chrome.tabs.get(id), page);
}

const showsVersionOf = (shot: Shot, page: TabPage) =>
  page.frames.every(({ layout }) => shot.page.frameOf(layout.document)?.layout.version === layout.version);

/** Capture the page with the overlay hidden, for the server to read during a run. */
export async function captureWithoutOverlay(id: number): Promise<Shot | undefined> {
  await sleep(lastCapture + CAPTURE_INTERVAL_MS - Date.now());
  const tab = await chrome.tabs.get(id);
  await callInTab(id, "hideOverlay");
  return capture(tab, TabPage.of(await callInTab(id, "layout"))).finally(() => {
    latestShots.delete(id);
    void callInTab(id, "showOverlay");
  });
}

/** Capture a control before it is used. Returns undefined if it is no longer visible. */
export async function captureControl(id: number, snapshot: ActionSnapshot): Promise<TargetShot | undefined> {
  const [shot, ref] = [await captureWithoutOverlay(id), snapshot.target?.dom?.ref];
  const isShown = ref && shot?.page.frameOf(snapshot.layout.document)?.layout.controls[ref];
  return shot && isShown ? locateTargetIn(shot, snapshot, false) : undefined;
}

/** Return an action's shot, once for each snapshot. An event that replaces another keeps that one's screenshot. */
export async function claimActionShot(snapshot: ActionSnapshot): Promise<TargetShot | undefined> {
  const { taking, older } = actionShots.get(snapshot.id) ?? {};
  actionShots.delete(snapshot.id);
  const [fresh, { layout, target }] = [await taking, snapshot];
  if (target?.dom)
    return (
      (fresh && locateTargetIn(fresh, snapshot, true)) ?? (older && locateTargetIn(older, snapshot, false))
    );
  const isUnmoved =
    older && !target?.surface && hasSameLayout(older.page.frameOf(layout.document)?.layout, layout);
  const shot = fresh ?? (isUnmoved ? older : undefined);
  return shot && { shot, target };
}

export function forgetShots(tab?: number): void {
  for (const each of tab === undefined ? [...timers.keys(), ...latestShots.keys()] : [tab]) {
    clearTimeout(timers.get(each));
    timers.delete(each);
    latestShots.delete(each);
  }
}

async function capture(tab: chrome.tabs.Tab, before: TabPage | undefined): Promise<Shot | undefined> {
  if (!tab.active || tab.id === undefined || !before) return undefined;
  lastCapture = Date.now();
  const options = { format: "jpeg", quality: 92 } as const;
  const image = await withTimeout(CAPTURE_TIMEOUT_MS, chrome.tabs.captureVisibleTab(tab.windowId, options));
  const [layouts, now] = await Promise.all([callInTab(tab.id, "layout"), findTab(tab.id)]);
  const page = TabPage.of(layouts);
  const isSame = page?.frames.every(({ layout }) =>
    hasSameLayout(before.frameOf(layout.document)?.layout, layout),
  );
  if (!image || !now?.active || !page || !isSame) return undefined;
  const shot = { image, page, masks: mergeMasks(before.masks, page.masks) };
  latestShots.set(tab.id, shot);
  return shot;
}

/** Whether two layouts have the same controls, or new ones in the same places, as after a re-render. */
function hasSameLayout(before: Layout | undefined, after: Layout): boolean {
  if (!before || before.scrolls !== after.scrolls || String(before.viewport) !== String(after.viewport))
    return false;
  const covers = (a: Layout, b: Layout) =>
    Object.entries(a.controls).every(
      ([ref, rect]) => ref in b.controls || Object.values(b.controls).some((other) => isNear(rect, other)),
    );
  return covers(before, after) && covers(after, before);
}

/** Merge the masks from before and after a capture, covering the whole path of anything that moved. */
function mergeMasks(before: Rect[], after: Rect[]): Rect[] {
  if (before.length !== after.length) return [...before, ...after];
  return before.map((mask, index) => boundingRect(mask, after[index] ?? mask));
}

/** Position the snapshot's target in a shot. An older shot will do if the control is visible in it. */
function locateTargetIn(
  shot: Shot,
  { layout, target }: ActionSnapshot,
  isFresh: boolean,
): TargetShot | undefined {
  const { ref, rect_px: was } = target?.dom ?? {};
  const shown = shot.page.frameOf(layout.document)?.layout;
  const rect_px = ref ? shown?.controls[ref] : undefined;
  if (!target || !was || !shown) return undefined;
  if (isFresh) return !rect_px || isNear(rect_px, was) ? { shot, target } : undefined;
  if (!rect_px)
    return hasSameLayout(shown, layout) && !(ref && ref in layout.controls) ? { shot, target } : undefined;
  const point =
    target.point && centre(translate([...target.point, 0, 0], [rect_px[0] - was[0], rect_px[1] - was[1]]));
  return {
    shot,
    target: {
      ...target,
      dom: { ...target.dom, rect_px },
      a11y: target.a11y && { ...target.a11y, rect_px },
      point,
    },
  };
}

const isNear = (a: Rect, b: Rect) => distance(centre(a), centre(b)) <= DRIFT_PX;
