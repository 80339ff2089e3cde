/** Reads the autopilot's status from a run's view, to decide which requests are held back. */
import type { PilotView } from "./protocol";

/** Whether the autopilot is performing steps. If not, only requests that earlier acts trigger are held back. */
export const isAutopilotActive = (pilot: PilotView | undefined): boolean =>
  pilot?.status === "working" || pilot?.status === "asking";

/** Whether the run has left an approval question without releasing the held requests. */
export const wasApprovalDeclined = (before: PilotView | undefined, now: PilotView | undefined): boolean =>
  before?.status === "asking" && now?.status !== "asking" && !now?.act?.releases;
