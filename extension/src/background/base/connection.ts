/** Connects the extension to a portal, and decides which portals may do so. */

import type { Member } from "../../shared/api";
import { originOf } from "../../shared/origins";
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
  if (!origin) throw new Error(`“${typed}” is not an address such as https://stepmark.example.com.`);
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

export async function connect(origin: string, token: string): Promise<void> {
  const me = await api<Member>("me/", undefined, { origin, token });
  const [old, db] = [state.account, await database];
  if (old && old.member !== me.id) {
    if (state.recording || (await db.count("outbox")) > 0) {
      throw new Error(
        `The extension still has a recording for ${old.email} in ${old.team}. Finalize or discard it in the panel first.`,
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
  await save({
    account: { origin, token, member: me.id, email: me.email, team: me.team },
    chosenServer: undefined,
  });
}
