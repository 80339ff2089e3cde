/** Downloads and edits pins and procedures. Every site's are downloaded, so the server learns of no visited page. */

import { errorMessage, type PageHelp, type PinDraft } from "../../shared/messages";
import type { Help, Signature } from "../../shared/protocol";
import { matchesPattern, proceduresFor } from "../../shared/url-patterns";
import { fetchLanguage } from "../base/connection";
import { api, remove } from "../base/rest";
import { fetchSites, siteAt } from "../base/sites";
import { broadcastStatus, setProblem } from "../base/status";
import { help, save, saveHelp, state } from "../base/store";
import { syncContentScripts } from "../tabs/injection";
import { FOREVER } from "./snooze";

export const HELP_REFRESH_MINUTES = 5;

/** Download the help, the privacy rules and the person's language. If that fails, the last download stays in use. */
export async function refreshHelp(): Promise<void> {
  if (!state.account) return;
  const [latest, hasNewRules, hasNewLanguage] = await Promise.all([
    api<Help>("help/"),
    fetchSites(),
    fetchLanguage().catch(() => false),
  ]).catch(() => []);
  const isNew = latest && JSON.stringify(latest) !== JSON.stringify(help);
  if (isNew) await saveHelp(latest);
  if (!(isNew || hasNewRules || hasNewLanguage)) return;
  await syncContentScripts();
  broadcastStatus();
}

export function helpFor(url: string | undefined): PageHelp | undefined {
  const site = siteAt(url);
  if (!site) return undefined;
  return {
    site: { id: site.id, name: site.name },
    procedures: proceduresFor(site.procedures, url),
    pins: site.pins.filter(({ page }) => !page || matchesPattern(page, url)),
    wantsSuggestions: Boolean(state.noticed?.includes(site.id)),
    declined: site.procedures.filter(({ id }) => state.silenced?.[id] === FOREVER).length,
    canPin: help.can_pin,
  };
}

export async function setPinning(pinning: { tab: number; draft: PinDraft } | undefined): Promise<void> {
  setProblem("pin", undefined);
  await save({ pinning });
  await syncContentScripts();
  if (pinning) await chrome.tabs.update(pinning.tab, { active: true });
  broadcastStatus();
}

export async function createPin(signature: Signature, url: string): Promise<void> {
  const draft = state.pinning?.draft;
  await setPinning(undefined);
  if (draft)
    await api("pins/", { ...draft, signature, url }).catch((error) => setProblem("pin", errorMessage(error)));
  await refreshHelp();
}

export async function deletePin(id: string): Promise<void> {
  await remove(`pins/${id}/`);
  await refreshHelp();
}
