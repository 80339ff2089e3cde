/** Connects the extension to a portal, and decides which portals may do so. */

import type { Me } from "../../shared/api";
import { t } from "../../shared/i18n";
import { originOf } from "../../shared/origins";
import { setLanguage } from "./language";
import { api, ServerError } from "./rest";
import { database, pendingReports, save, saveHelp, state } from "./store";

/** The origin that the portal wrote into the extension's download. */
const packagedServer: Promise<string | undefined> = fetch(chrome.runtime.getURL("server.json"))
  .then(async (response) => originOf((await response.json()).origin))
  .catch(() => undefined);

/** Read the server from the managed policy. Chrome delays this at startup, so others read `state.managedServer`. */
export async function serverOfPolicy(): Promise<string | undefined> {
  const { server } = await chrome.storage.managed.get("server").catch(() => ({ server: undefined }));
  return typeof server === "string" ? originOf(server) : undefined;
}

/** List the origins that may hand over a token, likeliest first. Any other could redirect what is recorded. */
export async function trustedPortals(): Promise<string[]> {
  const known = [state.chosenServer, state.account?.origin, state.managedServer, await packagedServer];
  return [...new Set(known)].filter((origin): origin is string => Boolean(origin));
}

export async function chooseServer(address: string): Promise<string> {
  const typed = address.trim();
  const scheme = /^(localhost|127\.|\[::1\])/i.test(typed) ? "http://" : "https://";
  const origin = originOf(typed.includes("://") ? typed : scheme + typed);
  if (!origin)
    throw new Error(
      t("“{address}” is not an address such as https://stepmark.example.com.", { address: typed }),
    );
  await save({ chosenServer: origin });
  return origin;
}

/** Whether the server rejects the stored token, in which case the portal offers to connect again. */
export function isTokenRevoked(): Promise<boolean> {
  return api("me/").then(
    () => false,
    (error) => error instanceof ServerError && error.status === 401,
  );
}

/** Ask the server which language the person reads in. Returns whether that changed. */
export async function fetchLanguage(): Promise<boolean> {
  const { account } = state;
  if (account?.isRunner) return false;
  const { language } = await api<Me>("me/");
  if (!account || account !== state.account || language === account.language) return false;
  await Promise.all([save({ account: { ...account, language } }), setLanguage(language)]);
  return true;
}

export async function connect(origin: string, token: string, isRunner = false): Promise<void> {
  const me = await api<Me>("me/", undefined, { origin, token });
  const [old, db] = [state.account, await database];
  if (old && old.member !== me.id) {
    if (state.recording || (await db.count("outbox")) > 0) {
      throw new Error(
        t(
          "The extension still has a recording for {email} in {team}. Finalize or discard it in the panel first.",
          { email: old.email, team: old.team },
        ),
      );
    }
    pendingReports.length = 0;
    await Promise.all([
      db.clear("reports"),
      db.clear("steps"),
      save({ run: undefined, batch: undefined, finished: undefined, sites: undefined }),
      save({ noticed: undefined, trail: undefined, offer: undefined, pinning: undefined }),
      saveHelp({ sites: [], can_pin: false }),
    ]);
  }
  const language = isRunner ? "en" : me.language;
  await setLanguage(language);
  await save({
    account: { origin, token, member: me.id, email: me.email, team: me.team, language, isRunner },
    chosenServer: undefined,
  });
}
