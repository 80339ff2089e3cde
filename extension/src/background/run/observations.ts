/** Reports the screens and the person's actions of a run, and tracks which tab the run is in. */
import { newId } from "../../shared/encoding";
import type { Action } from "../../shared/messages";
import { MASK } from "../../shared/private-text";
import { save, state } from "../base/store";
import { logCause } from "../tabs/effects/request-log";
import { callInTab } from "../tabs/injection";
import { maskScreenshot } from "../tabs/masking";
import { lastScannedPage, screenOf } from "../tabs/pages";
import { captureWithoutOverlay } from "../tabs/screenshots";
import { queueReport } from "./reports";

let lastKey: string | undefined;

/** Move the run to this tab. */
export async function setRunTab(tab: number | undefined): Promise<void> {
  if (!state.run || state.run.tab === tab) return;
  await save({ run: { ...state.run, tab } });
  if (tab !== undefined) void callInTab(tab, "sync").then(() => callInTab(tab, "rescan"));
}

export async function reportScreen(tab: number): Promise<void> {
  const [page, { run }] = [lastScannedPage(tab), state];
  if (!page || run?.tab !== tab) return;
  const shot = run.view.step?.wants_screenshot
    ? await captureWithoutOverlay(tab).catch(() => undefined)
    : undefined;
  const picture =
    shot &&
    String(shot.page.top.scroll) === String(page.top.scroll) &&
    (await maskScreenshot(shot, tab).catch(() => undefined));
  const [screen, provenance] = [screenOf(tab, page), await page.provenance(tab)];
  await queueReport({
    type: "run.screen",
    id: newId(),
    execution: run.view.execution,
    screen,
    provenance,
    ...picture,
  });
}

/** Move the run to the tab that the person acted in, and send its screen, which the server needs to judge that. */
export async function followToTab(tab: number): Promise<void> {
  if (state.run?.tab === tab) return;
  await setRunTab(tab);
  await reportScreen(tab);
}

export async function reportAction(
  tab: number,
  { id, type, snapshot, value, destination, implied, replaces, began = snapshot.at }: Action,
): Promise<void> {
  if (!state.run) return;
  const { execution } = state.run.view;
  // A click that a key implies is logged as the same action as the key.
  logCause(id, { tab, at: began }, replaces ?? (implied ? lastKey : undefined));
  lastKey = type === "key" ? id : undefined;
  await followToTab(tab);
  const { ref, name } = snapshot.target?.dom ?? {};
  const page = lastScannedPage(tab, snapshot.layout);
  const [point, drop] = [snapshot.target, destination].map(
    (each) => each && page?.toPageTarget(each, snapshot.layout.document)?.point,
  );
  const [key, label] = [type === "key" ? value : undefined, name === MASK ? undefined : name];
  await queueReport({
    type: "run.action",
    id,
    execution,
    action: type,
    ref,
    label,
    key,
    point,
    drop,
    implied,
  });
}
