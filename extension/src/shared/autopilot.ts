/** What a run's view says about the requests that are held back for it. */
import type { PilotView } from "./protocol";

/** Whether steps are being done for the person. Otherwise only what earlier acts set off is held back. */
export const isAutopilotActive = (pilot: PilotView | undefined): boolean =>
  pilot?.status === "working" || pilot?.status === "asking";

/** Whether the run has gone on from a question without letting the held requests be sent. */
export const wasApprovalDeclined = (before: PilotView | undefined, now: PilotView | undefined): boolean =>
  before?.status === "asking" && now?.status !== "asking" && !now?.act?.releases;
