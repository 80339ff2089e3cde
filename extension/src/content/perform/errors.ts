/** The errors that end an act without it being done. */
import type { ReportResult } from "../../shared/protocol";
import { because, type Reason, type Template } from "../../shared/sentences";

export class ActError extends Error {
  constructor(
    readonly outcome: ReportResult["outcome"],
    readonly why: Reason,
  ) {
    super(why.reason);
  }
}

/** The error for an act that has not touched the page yet. */
export const withheld = (template: Template, values?: Record<string, string>) =>
  new ActError("withheld", because(template, values));
export const failed = (template: Template, values?: Record<string, string>) =>
  new ActError("failed", because(template, values));
