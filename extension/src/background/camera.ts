/**
 * Screenshots from the moment before an action.
 *
 * A capture takes longer than a quick click, so a page is photographed whenever it settles, and that
 * shot stands until the page changes. A shot counts only if the page was the same before and after it.
 */
import { centre, distance, hull, moved, type Rect } from "../shared/geometry";
import type { Layout, Moment } from "../shared/messages";
import type { Target } from "../shared/protocol";
import { sleep, within } from "../shared/timing";
import { callIn } from "./duties";
import { lastSeen, Page } from "./pages";

// Chrome allows two captures a second that no click has caused.
const SPACING_MS = 550;
// Chrome promises no answer, and the events behind this one wait for its screenshot.
const CAPTURE_MS = 5000;
const MOMENTS_KEPT = 20;
const DRIFT_PX = 3;

export interface Shot {
  /** Not yet masked. */
  image: string;
  page: Page;
  masks: Rect[];
}

/** With the target where the shot shows it, in its own document's viewport. */
export type Photograph = { shot: Shot; target?: Target };

const standing = new Map<number, Shot>();
const timers = new Map<number, number>();
const photographs = new Map<string, { taking: Promise<Shot | undefined>; older?: Shot }>();
let lastCapture = 0;

export function shootWhenAllowed(tab: number): void {
  const shoot = async () => {
    if (Date.now() - lastCapture < SPACING_MS) return shootWhenAllowed(tab);
    const found = await chrome.tabs.get(tab).catch(() => undefined);
    if (found) await capture(found, lastSeen(tab));
  };
  clearTimeout(timers.get(tab));
  timers.set(tab, setTimeout(shoot, Math.max(lastCapture + SPACING_MS - Date.now(), 10)));
}

/** Call it in the very handler of the page's message, where Chrome knows that a click is behind it. */
export function photograph(tab: chrome.tabs.Tab, id: number, moment: Moment): void {
  clearTimeout(timers.get(id));
  const { layout } = moment;
  const shot = standing.get(id);
  const before = lastSeen(id, layout);
  const isCurrent = before?.parts.every(
    ({ layout }) => shot?.page.partOf(layout.document)?.layout.version === layout.version,
  );
  const taking = shot && isCurrent ? Promise.resolve(shot) : capture(tab, before);
  photographs.set(moment.id, { taking, older: shot });
  for (const old of [...photographs.keys()].slice(0, -MOMENTS_KEPT)) photographs.delete(old);
}

/** For the server to read during a run, so without the overlay. */
export async function shootPlain(id: number): Promise<Shot | undefined> {
  await sleep(lastCapture + SPACING_MS - Date.now());
  const tab = await chrome.tabs.get(id);
  await callIn(id, "conceal");
  return capture(tab, Page.of(await callIn(id, "layout"))).finally(() => {
    standing.delete(id);
    void callIn(id, "reveal");
  });
}

/** Of a control that has not been used yet, if it can still be seen. */
export async function shootControl(id: number, moment: Moment): Promise<Photograph | undefined> {
  const [shot, ref] = [await shootPlain(id), moment.target?.dom?.ref];
  const isShown = ref && shot?.page.partOf(moment.layout.document)?.layout.controls[ref];
  return shot && isShown ? aimed(shot, moment, false) : undefined;
}

/** Once for each moment. An event that replaces another keeps that one's screenshot. */
export async function takePhotograph(moment: Moment): Promise<Photograph | undefined> {
  const { taking, older } = photographs.get(moment.id) ?? {};
  photographs.delete(moment.id);
  const [fresh, { layout, target }] = [await taking, moment];
  if (target?.dom) return (fresh && aimed(fresh, moment, true)) ?? (older && aimed(older, moment, false));
  const isUnmoved =
    older && !target?.surface && looksAlike(older.page.partOf(layout.document)?.layout, layout);
  const shot = fresh ?? (isUnmoved ? older : undefined);
  return shot && { shot, target };
}

export function forgetShots(tab?: number): void {
  for (const each of tab === undefined ? [...timers.keys(), ...standing.keys()] : [tab]) {
    clearTimeout(timers.get(each));
    timers.delete(each);
    standing.delete(each);
  }
}

async function capture(tab: chrome.tabs.Tab, before: Page | undefined): Promise<Shot | undefined> {
  if (!tab.active || tab.id === undefined || !before) return undefined;
  lastCapture = Date.now();
  const options = { format: "jpeg", quality: 92 } as const;
  const image = await within(CAPTURE_MS, chrome.tabs.captureVisibleTab(tab.windowId, options));
  const [layouts, now] = await Promise.all([
    callIn(tab.id, "layout"),
    chrome.tabs.get(tab.id).catch(() => undefined),
  ]);
  const page = Page.of(layouts);
  const isSame = page?.parts.every(({ layout }) =>
    looksAlike(before.partOf(layout.document)?.layout, layout),
  );
  if (!image || !now?.active || !page || !isSame) return undefined;
  const shot = { image, page, masks: sweep(before.masks, page.masks) };
  standing.set(tab.id, shot);
  return shot;
}

/** The same controls, or new ones in the same places, as when a page draws itself again. */
function looksAlike(before: Layout | undefined, after: Layout): boolean {
  if (!before || before.scrolls !== after.scrolls || String(before.viewport) !== String(after.viewport))
    return false;
  const covers = (a: Layout, b: Layout) =>
    Object.entries(a.controls).every(
      ([ref, rect]) => ref in b.controls || Object.values(b.controls).some((other) => isNear(rect, other)),
    );
  return covers(before, after) && covers(after, before);
}

/** Covers what moved during the capture all along its way. */
function sweep(before: Rect[], after: Rect[]): Rect[] {
  if (before.length !== after.length) return [...before, ...after];
  return before.map((mask, index) => hull(mask, after[index] ?? mask));
}

/** An older shot will do if the control can be seen in it. */
function aimed(shot: Shot, { layout, target }: Moment, isFresh: boolean): Photograph | undefined {
  const { ref, rect_px: was } = target?.dom ?? {};
  const shown = shot.page.partOf(layout.document)?.layout;
  const rect_px = ref ? shown?.controls[ref] : undefined;
  if (!target || !was || !shown) return undefined;
  if (isFresh) return !rect_px || isNear(rect_px, was) ? { shot, target } : undefined;
  if (!rect_px)
    return looksAlike(shown, layout) && !(ref && ref in layout.controls) ? { shot, target } : undefined;
  const point =
    target.point && centre(moved([...target.point, 0, 0], [rect_px[0] - was[0], rect_px[1] - was[1]]));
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
