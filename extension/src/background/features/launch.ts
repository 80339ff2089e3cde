/** Starts a run of a procedure. */
import { newId } from "../../shared/encoding";
import { matchesOrigin, originOf } from "../../shared/origins";
import type { StartRun } from "../../shared/protocol";
import { startPageAt } from "../../shared/url-patterns";
import { help } from "../base/store";
import { openRun } from "../run/lifecycle";
import { findTab } from "../tabs/injection";
import { snoozeOffers } from "./snooze";

/** Answers with the run's page in the portal. Without a `tab`, it opens the procedure's first page. */
export async function startRun(wanted: Omit<StartRun, "type" | "id">, tab?: number): Promise<string> {
  const page = await openRun({ type: "run.start", id: newId(), ...wanted }, tab);
  await snoozeOffers(wanted.procedure);
  return page;
}

/** In this tab if it is on a page where the procedure can begin, and otherwise in a new one. */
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
