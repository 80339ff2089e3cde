/** Each site's pins and procedures. All are downloaded, so that the server learns of no page. */
import { isAt, proceduresFor, startOn } from "../shared/addresses";
import { causeOf, type PageHelp, type PinDraft } from "../shared/messages";
import { isOn, originOf } from "../shared/origins";
import type { Help, Signature } from "../shared/protocol";
import { assignDuties } from "./duties";
import { startRun } from "./guidance";
import { NEVER } from "./noticing";
import { api, remove } from "./server";
import { fetchSites, siteAt } from "./sites";
import { announce, noteProblem } from "./status";
import { help, save, saveHelp, state } from "./store";

export const HELP_MINUTES = 5;

/** What was downloaded last stays good while the server is away. */
export async function refreshHelp(): Promise<void> {
  if (!state.account) return;
  const [latest, hasNewRules] = await Promise.all([api<Help>("help/"), fetchSites()]).catch(() => []);
  const isNew = latest && JSON.stringify(latest) !== JSON.stringify(help);
  if (isNew) await saveHelp(latest);
  if (!(isNew || hasNewRules)) return;
  await assignDuties();
  announce();
}

export function helpFor(url: string | undefined): PageHelp | undefined {
  const site = siteAt(url);
  if (!site) return undefined;
  return {
    site: { id: site.id, name: site.name },
    procedures: proceduresFor(site.procedures, url),
    pins: site.pins.filter(({ page }) => !page || isAt(page, url)),
    isNoticing: Boolean(state.noticed?.includes(site.id)),
    declined: site.procedures.filter(({ id }) => state.silenced?.[id] === NEVER).length,
    canPin: help.can_pin,
  };
}

/** In this tab if it is on a page where the procedure can begin, and otherwise in a new one. */
export async function launch(id: string, tab: number | undefined): Promise<string> {
  const url = tab === undefined ? undefined : (await chrome.tabs.get(tab).catch(() => undefined))?.url;
  const procedure = help.sites
    .filter(({ origins }) => isOn(origins, url))
    .flatMap(({ procedures }) => procedures)
    .find((each) => each.id === id && each.pages.length > 0);
  const start = procedure && startOn(procedure, url);
  return startRun(
    { procedure: id, origin: procedure && originOf(url), join_at: start?.join_at },
    start && tab,
  );
}

export async function setPinning(pinning: { tab: number; draft: PinDraft } | undefined): Promise<void> {
  noteProblem("pin", undefined);
  await save({ pinning });
  await assignDuties();
  if (pinning) await chrome.tabs.update(pinning.tab, { active: true });
  announce();
}

export async function pin(signature: Signature, url: string): Promise<void> {
  const draft = state.pinning?.draft;
  await setPinning(undefined);
  if (draft)
    await api("pins/", { ...draft, signature, url }).catch((error) => noteProblem("pin", causeOf(error)));
  await refreshHelp();
}

export async function unpin(id: string): Promise<void> {
  await remove(`pins/${id}/`);
  await refreshHelp();
}
