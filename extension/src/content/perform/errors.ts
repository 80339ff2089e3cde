/** The ways in which an act ends other than by being done. */
import type { ReportResult } from "../../shared/protocol";

export class ActError extends Error {
  constructor(
    readonly outcome: ReportResult["outcome"],
    reason = "",
  ) {
    super(reason);
  }
}

/** Only while nothing has been done. */
export const withheld = (reason: string) => new ActError("withheld", reason);
export const failed = (reason: string) => new ActError("failed", reason);
