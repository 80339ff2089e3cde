/** The errors that end an act without it being done. */
import type { ReportResult } from "../../shared/protocol";

export class ActError extends Error {
  constructor(
    readonly outcome: ReportResult["outcome"],
    reason = "",
  ) {
    super(reason);
  }
}

/** The error for an act that has not touched the page yet. */
export const withheld = (reason: string) => new ActError("withheld", reason);
export const failed = (reason: string) => new ActError("failed", reason);
