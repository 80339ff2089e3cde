/**
 * Remembers when read-only acts were performed in this page.
 *
 * A page may save what was typed after a pause, or once the field is left. By then the person may have taken
 * over, or the run may have ended, and the request still belongs to the act.
 */
import type { Trigger } from "../../shared/page-world";
import type { Act } from "../../shared/protocol";

// An event's time and the clock differ by rounding.
const CLOCK_TOLERANCE_MS = 5;

export class ReadOnlyActs {
  private spans: { from: number; until: number; maySend: boolean }[] = [];

  get isEmpty(): boolean {
    return this.spans.length === 0;
  }

  /** Start an act's time span. An act that may write clears the earlier spans, and so lets their requests go. */
  begin({ allowed }: Act): void {
    const from = Date.now() - CLOCK_TOLERANCE_MS;
    this.end(from);
    this.spans = allowed ? [...this.spans, { from, until: Infinity, maySend: allowed.length > 0 }] : [];
  }

  /** End the last act's time span. Any later input is the person's. */
  end(at = Date.now()): void {
    const last = this.spans.at(-1);
    if (last) last.until = Math.min(last.until, at - CLOCK_TOLERANCE_MS);
  }

  clear(): void {
    this.spans = [];
  }

  /** Return the read-only act that triggered a request, if there is one. */
  actBehind({ kind, at }: Trigger): { maySend: boolean } | undefined {
    const isInput = kind === "input" || kind === "leaving";
    return this.spans.find(({ from, until }) => isInput && from <= at && at < until);
  }
}
