/** Where the person goes by themselves, rather than by a click in a page. */
import { originOf } from "../shared/origins";
import { maskAddress } from "../shared/private-text";
import { dutyOf } from "./duties";
import { recordMove } from "./recording";
import { privacyOf } from "./sites";
import { state } from "./store";

type Navigation = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

const BY_HAND = new Set(["typed", "auto_bookmark", "generated", "keyword"]);
const BLANK = /^(about:|chrome:\/\/(newtab|new-tab-page)|chrome-extension:|chrome-error:|chrome-search:)/;
const WEB_STORE = /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore)/;
// A page's own "Back" button calls history.back(), which looks the same as Chrome's.
const BY_SCRIPT_MS = 500;

let lastAction = 0;
/** A stay in a place that cannot be recorded is one gap, however many pages it has. */
let isInGap = false;

export function noteAction(): void {
  [lastAction, isInGap] = [Date.now(), false];
}

export async function recordNavigation({
  tabId,
  url,
  transitionType,
  transitionQualifiers,
}: Navigation): Promise<void> {
  if (!state.recording || (await recordGap(tabId, url)) || dutyOf(tabId, url).watch !== "recording") return;
  const isByHand = transitionQualifiers.includes("forward_back")
    ? Date.now() - lastAction > BY_SCRIPT_MS
    : BY_HAND.has(transitionType) && !transitionQualifiers.includes("client_redirect");
  if (!isByHand) return;
  isInGap = false;
  await recordMove(tabId, {
    type: "navigate",
    url: maskAddress(url, {
      secrets: [],
      parameters: [],
      contacts: true,
      labelsOnly: false,
      ...privacyOf(url),
    }),
  });
}

/** Answers whether the page is one that cannot be recorded. */
export async function recordGap(tab: number, url: string): Promise<boolean> {
  const value = whyNotRecorded(url);
  if (!value) return false;
  if (!isInGap) await recordMove(tab, { type: "gap", value });
  isInGap = true;
  return true;
}

function whyNotRecorded(url: string): string | undefined {
  if (BLANK.test(url)) return undefined;
  if (WEB_STORE.test(url)) return "Chrome lets no extension record in its Web Store.";
  if (!originOf(url)) return `Chrome lets no extension record on ${url.split(":")[0]}:// pages.`;
  return privacyOf(url) ? undefined : "An owner has ruled that this site is never recorded.";
}
