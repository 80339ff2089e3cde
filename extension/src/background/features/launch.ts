/** Starts a run of a procedure. */
import { newId } from "../../shared/encoding";
import { matchesOrigin, originOf } from "../../shared/origins";
import type { StartRun } from "../../shared/protocol";
import { startPageAt } from "../../shared/url-patterns";
import { help } from "../base/store";
import { openRun } from "../run/lifecycle";
import { findTab } from "../tabs/injection";
import { snoozeOffers } from "./snooze";

/** Start a run and return its page in the portal. Without a `tab`, the procedure's first page is opened. */
export async function startRun(wanted: Omit<StartRun, "type" | "id">, tab?: number): Promise<string> {
  const page = await openRun({ type: "run.start", id: newId(), ...wanted }, tab);
  await snoozeOffers(wanted.procedure);
  return page;
}

/** Start a procedure in this tab if it can begin on the tab's page, and otherwise in a new tab. */
export async function launchProcedure(id: string, tab: number | undefined): Promise<string> {
  const url = (await findTab(tab))?.url;
  const procedure = help.sites
    .filter(({ origins }) => matchesOrigin(origins, url))
    .flatMap(({ procedures }) => procedures)
    .find((each) => each.id === id && each.pages.length > 0);
  const start = procedure && startPageAt(procedure, url);
  return startRun(
    { procedure: id, origin: procedure && originOf(url), join_at: start?.join_at },
    start && tab,
  );
}
