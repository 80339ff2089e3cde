/** Follows the person's work from tab to tab. */
import { forgetShots } from "./camera";
import { dutyOf } from "./duties";
import { guideIn, press } from "./guidance";
import { setPinning } from "./help";
import { recordGap } from "./navigation";
import { forgetPage } from "./pages";
import { workIn } from "./recording";
import { state } from "./store";

const openers = new Map<number, { opener: number; followed: boolean }>();

export function noteOpener(tab: number, opener: number): void {
  if (state.recording || state.run) openers.set(tab, { opener, followed: false });
}

/** A tab that the last action opened is where that action led. */
export async function followIfNew({ id, active }: chrome.tabs.Tab): Promise<void> {
  const link = id !== undefined && active && openers.get(id);
  if (!link || link.followed) return;
  link.followed = true;
  if (state.recording?.tab === link.opener) await workIn(id);
  if (state.run?.tab === link.opener) await guideIn(id);
}

export async function onFront({ id, url }: chrome.tabs.Tab): Promise<void> {
  if (id === undefined) return;
  // Work that is being done for someone stays in its tab, whichever they look at.
  const isBusy = state.run?.tab !== undefined && state.run.view.pilot?.status === "working";
  if (dutyOf(id, url).watch === "run" && !isBusy) await guideIn(id);
  // Chrome shows an extension no address for its own pages.
  if (state.recording)
    await recordGap(
      id,
      url ?? (await chrome.webNavigation.getFrame({ tabId: id, frameId: 0 }))?.url ?? "about:",
    );
}

export async function onClosed(tab: number): Promise<void> {
  const opener = openers.get(tab)?.opener;
  openers.delete(tab);
  forgetPage(tab);
  forgetShots(tab);
  if (state.pinning?.tab === tab) await setPinning(undefined);
  if (state.recording?.tab === tab) await workIn(opener);
  if (state.run?.tab !== tab) return;
  // A run that nobody can see must not go on reading the site's pages.
  const others = (await chrome.tabs.query({})).filter(
    ({ id, url }) => id !== undefined && id !== tab && dutyOf(id, url).watch,
  );
  const next = others.find(({ id }) => id === opener) ?? others.find(({ active }) => active);
  await (next || state.run.view.step?.app ? guideIn(next?.id) : press({ button: "stop" }));
}
