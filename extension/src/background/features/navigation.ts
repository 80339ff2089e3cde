/** Records navigation by address bar, bookmark or Back button, and gaps on pages that cannot be recorded. */
import { originOf } from "../../shared/origins";
import { maskAddress } from "../../shared/private-text";
import { gapCause } from "../../shared/sentences";
import { privacyRulesFor } from "../base/sites";
import { state } from "../base/store";
import { pageConfigFor } from "../tabs/page-config";
import { recordBrowserEvent } from "./recording";

type Navigation = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

const MANUAL_TRANSITIONS = new Set(["typed", "auto_bookmark", "generated", "keyword"]);
const BLANK = /^(about:|chrome:\/\/(newtab|new-tab-page)|chrome-extension:|chrome-error:|chrome-search:)/;
const WEB_STORE = /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore)/;
// A page's own "Back" button calls history.back(), which looks the same as Chrome's.
const SCRIPTED_BACK_MS = 500;

let lastAction = 0;
/** True on pages that cannot be recorded, so that several in a row make one gap. */
let isInGap = false;

export function markUserAction(): void {
  [lastAction, isInGap] = [Date.now(), false];
}

export async function recordNavigation({
  tabId,
  url,
  transitionType,
  transitionQualifiers,
}: Navigation): Promise<void> {
  if (!state.recording || (await recordGap(tabId, url)) || pageConfigFor(tabId, url).watch !== "recording")
    return;
  const isManual = transitionQualifiers.includes("forward_back")
    ? Date.now() - lastAction > SCRIPTED_BACK_MS
    : MANUAL_TRANSITIONS.has(transitionType) && !transitionQualifiers.includes("client_redirect");
  if (!isManual) return;
  isInGap = false;
  await recordBrowserEvent(tabId, {
    type: "navigate",
    url: maskAddress(url, {
      secrets: [],
      parameters: [],
      contacts: true,
      labelsOnly: false,
      ...privacyRulesFor(url),
    }),
  });
}

/** Record a gap if the page cannot be recorded, and return whether that is so. */
export async function recordGap(tab: number, url: string): Promise<boolean> {
  const cause = whyNotRecorded(url);
  if (!cause) return false;
  if (!isInGap) await recordBrowserEvent(tab, { type: "gap", ...cause });
  isInGap = true;
  return true;
}

function whyNotRecorded(url: string) {
  if (BLANK.test(url)) return undefined;
  if (WEB_STORE.test(url)) return gapCause("Chrome lets no extension record in its Web Store.");
  if (!originOf(url))
    return gapCause("Chrome lets no extension record on {scheme}:// pages.", {
      scheme: url.split(":")[0] ?? "",
    });
  return privacyRulesFor(url) ? undefined : gapCause("An owner has turned off recording on this site.");
}
