/** Looks up a URL's site and privacy rules. The rules are stored, so they also hold offline. */
import type { Privacy } from "../../shared/messages";
import { matchesOrigin, originOf } from "../../shared/origins";
import type { SiteHelp } from "../../shared/protocol";
import { listAll } from "./rest";
import { help, type SiteRules, save, state } from "./store";

const SECRETS_KEPT = 50;

const secretFields = new Map<string, Set<string>>();
let typed = { session: "", secrets: [] as string[] };

/** Return the site for a URL, with the pins and procedures of every site that covers it. */
export function siteAt(url: string | undefined): SiteHelp | undefined {
  const sites = help.sites.filter(({ origins }) => matchesOrigin(origins, url));
  const exact = sites.find(({ origins }) => origins.includes(originOf(url))) ?? sites[0];
  return (
    exact && {
      ...exact,
      pins: sites.flatMap(({ pins }) => pins),
      procedures: sites.flatMap(({ procedures }) => procedures),
    }
  );
}

export function rememberSecretFields(origin: string, names: string[]): void {
  if (names.length > 0) secretFields.set(origin, new Set([...(secretFields.get(origin) ?? []), ...names]));
}

/** Keep typed secrets in memory for the current recording or run. They are never stored. */
export function rememberSecrets(values: string[]): void {
  const session = currentSession();
  // Drop prefixes of the new values, which are the same secrets half typed.
  const earlier = typedSecrets().filter((each) => !values.some((value) => value.startsWith(each)));
  typed = { session, secrets: session ? [...earlier, ...values].slice(-SECRETS_KEPT) : [] };
}

const currentSession = (): string => state.recording?.session ?? state.run?.view.execution ?? "";
const typedSecrets = (): string[] => (typed.session === currentSession() ? typed.secrets : []);

/** Download the sites' privacy rules. Returns whether they changed. */
export async function fetchSites(): Promise<boolean> {
  const sites = (await listAll<SiteRules>("sites/")).map(
    ({ origins, capture, mask_contacts, masked_selectors }) => ({
      origins,
      capture,
      mask_contacts,
      masked_selectors,
    }),
  );
  if (JSON.stringify(sites) === JSON.stringify(state.sites)) return false;
  await save({ sites });
  return true;
}

/** Return the strictest of the rules for a page and its frame, or undefined if it may not be read at all. */
export function privacyRulesFor(page: string | undefined, frame = page): Privacy | undefined {
  const sitesFor = (url: string | undefined) =>
    state.sites?.filter(({ origins }) => matchesOrigin(origins, url) || isSubstituteOrigin(origins, url)) ??
    [];
  const sites = [...sitesFor(page), ...sitesFor(frame)];
  if (!state.sites || sites.some(({ capture }) => capture === "never")) return undefined;
  const pointedAt = state.recording?.blurred?.[originOf(frame)] ?? [];
  return {
    labelsOnly: sites.some(({ capture }) => capture === "labels_only"),
    contacts: sitesFor(frame).length === 0 || sites.some(({ mask_contacts }) => mask_contacts),
    parameters: [...(secretFields.get(originOf(frame)) ?? [])],
    secrets: typedSecrets(),
    secretFields: state.run?.view.secret_fields,
    selectors: [...new Set([...sites.flatMap(({ masked_selectors }) => masked_selectors), ...pointedAt])],
  };
}

function isSubstituteOrigin(origins: string[], url: string | undefined): boolean {
  const { standIn } = state;
  return standIn?.origin === originOf(url) && standIn.of.some((each) => origins.includes(each));
}
