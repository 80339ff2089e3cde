/** Builds the status that the panel and the toolbar badge show. */
import { t } from "../../shared/i18n";
import type { Status } from "../../shared/messages";
import { trustedPortals } from "./connection";
import { database, help, state } from "./store";

/** The current error of each kind of work. */
const problems: Partial<Record<"outbox" | "socket" | "pin" | "run" | "batch", string>> = {};

export function setProblem(source: keyof typeof problems, problem: string | undefined): void {
  if (problems[source] === problem) return;
  problems[source] = problem;
  broadcastStatus();
}

export function broadcastStatus(): void {
  const { recording } = state;
  void chrome.action.setBadgeText({ text: recording ? (recording.paused ? "II" : t("REC")) : "" });
  // Sending fails when no panel is open.
  chrome.runtime.sendMessage("changed").catch(() => undefined);
}

export async function currentStatus(): Promise<Status> {
  const [db, { account, recording, finished, back, errand, run }] = [await database, state];
  return {
    server: (await trustedPortals())[0],
    account: account && { email: account.email, team: account.team },
    language: account?.language,
    recording: recording && (recording.picking ? "picking" : recording.paused ? "paused" : "recording"),
    blurred: Object.values(recording?.blurred ?? {}).flat().length,
    steps: await db.getAll("steps"),
    unsent: await db.countFromIndex("outbox", "kind", "event"),
    finalizing: (await db.countFromIndex("outbox", "kind", "finalize")) > 0,
    finished:
      finished && account?.origin + (back ? `${back}?recording=${finished}` : `/recordings/${finished}/`),
    edit: errand,
    run: run?.view,
    batch: state.batch,
    features: Object.fromEntries(help.sites.map(({ id, features }) => [id, features])),
    pinning: Boolean(state.pinning),
    problem: problems.outbox ?? problems.socket ?? problems.pin ?? problems.run ?? problems.batch,
  };
}
