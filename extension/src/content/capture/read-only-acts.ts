/**
 * Remembers when acts that only read were done in this page.
 *
 * A page may save what was typed after a pause, or once the field is left. By then the person may have taken
 * over, or the run may have ended, and the request is still the act's doing.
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

  /** An act that may write takes over what the earlier ones have left unsent. */
  begin({ allowed }: Act): void {
    const from = Date.now() - CLOCK_TOLERANCE_MS;
    this.end(from);
    this.spans = allowed ? [...this.spans, { from, until: Infinity, maySend: allowed.length > 0 }] : [];
  }

  /** Any input from then on is the person's. */
  end(at = Date.now()): void {
    const last = this.spans.at(-1);
    if (last) last.until = Math.min(last.until, at - CLOCK_TOLERANCE_MS);
  }

  clear(): void {
    this.spans = [];
  }

  /** Returns the act that set a request off, if it is one of these. */
  actBehind({ kind, at }: Trigger): { maySend: boolean } | undefined {
    const isInput = kind === "input" || kind === "leaving";
    return this.spans.find(({ from, until }) => isInput && from <= at && at < until);
  }
}
