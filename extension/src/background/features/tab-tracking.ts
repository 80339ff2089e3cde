/** Moves the recording or run from tab to tab with the person. */

import { state } from "../base/store";
import { pressButton } from "../run/lifecycle";
import { setRunTab } from "../run/observations";
import { pageConfigFor } from "../tabs/page-config";
import { forgetPage } from "../tabs/pages";
import { forgetShots } from "../tabs/screenshots";
import { setPinning } from "./help";
import { recordGap } from "./navigation";
import { setRecordingTab } from "./recording";

const openers = new Map<number, { opener: number; followed: boolean }>();

export function rememberOpener(tab: number, opener: number): void {
  if (state.recording || state.run) openers.set(tab, { opener, followed: false });
}

/** Move the recording or run to a tab that its last action opened. */
export async function followIfJustOpened({ id, active }: chrome.tabs.Tab): Promise<void> {
  const link = id !== undefined && active && openers.get(id);
  if (!link || link.followed) return;
  link.followed = true;
  if (state.recording?.tab === link.opener) await setRecordingTab(id);
  if (state.run?.tab === link.opener) await setRunTab(id);
}

export async function onTabActivated({ id, url }: chrome.tabs.Tab): Promise<void> {
  if (id === undefined) return;
  // The autopilot stays in its tab, whichever one the person looks at.
  const isBusy = state.run?.tab !== undefined && state.run.view.pilot?.status === "working";
  if (pageConfigFor(id, url).watch === "run" && !isBusy) await setRunTab(id);
  // Chrome gives an extension no `url` for its own pages.
  if (state.recording)
    await recordGap(
      id,
      url ?? (await chrome.webNavigation.getFrame({ tabId: id, frameId: 0 }))?.url ?? "about:",
    );
}

export async function onTabClosed(tab: number): Promise<void> {
  const opener = openers.get(tab)?.opener;
  openers.delete(tab);
  forgetPage(tab);
  forgetShots(tab);
  if (state.pinning?.tab === tab) await setPinning(undefined);
  if (state.recording?.tab === tab) await setRecordingTab(opener);
  if (state.run?.tab !== tab) return;
  // Move the run to another tab or stop it: a run that nobody can see must not go on reading pages.
  const others = (await chrome.tabs.query({})).filter(
    ({ id, url }) => id !== undefined && id !== tab && pageConfigFor(id, url).watch,
  );
  const next = others.find(({ id }) => id === opener) ?? others.find(({ active }) => active);
  await (next || state.run.view.step?.app ? setRunTab(next?.id) : pressButton({ button: "stop" }));
}
