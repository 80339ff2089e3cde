/** Clicks and keys that are steps only if they turn out to do something. */
import type { Action, Moment } from "../../shared/messages";
import type { Reading } from "../page/reading";
import { maskUrl } from "../privacy/secrets";
import type { Details, Holder, Watcher } from "../watcher";

// Long enough for a framework to draw, and too short for a ticker to be taken for an answer.
const ANSWER_MS = 60;

export interface Effect {
  /** The page changed at once. */
  answered: boolean;
  /** It has controls that it did not have, or another address. */
  opened: boolean;
  /** Its controls or messages are not what they were. */
  changed: boolean;
}

interface Doubt {
  type: Action["type"];
  moment: Moment;
  details?: Details;
  /** The page and its count of mutations, just before. */
  before: Pick<Reading, "mutations"> & Partial<Pick<Reading, "survey">>;
  counts(effect: Effect): boolean;
}

export class Doubts implements Holder {
  private held?: Doubt & { mutationsAfter?: number };

  constructor(private readonly watcher: Watcher) {}

  hold(doubt: Doubt): void {
    this.beforeScreen();
    const held: typeof this.held = doubt;
    this.held = held;
    setTimeout(() => {
      held.mutationsAfter = this.watcher.changes.mutations;
    }, ANSWER_MS);
    this.watcher.changes.expect();
  }

  /** What follows has shown it to be no step of its own. */
  drop(moment: Moment): void {
    if (this.held?.moment === moment) this.held = undefined;
  }

  finish(leaving: boolean): void {
    this.decide(leaving);
  }

  beforeScreen(): void {
    this.decide(false);
  }

  private decide(leaving: boolean): void {
    const { held } = this;
    this.held = undefined;
    if (!held) return;
    const effect = leaving ? { answered: true, opened: true, changed: true } : this.effectOf(held);
    if (held.counts(effect)) this.watcher.report(held.type, held.moment, held.details);
  }

  private effectOf({ before, moment, mutationsAfter }: NonNullable<typeof this.held>): Effect {
    const { changes } = this.watcher;
    const moved = maskUrl(location.href) !== moment.layout.url;
    changes.catchUp();
    if (!before.survey || changes.mutations === before.mutations)
      return { answered: false, opened: moved, changed: moved };
    const [then, now] = [before.survey.found, this.watcher.read().survey.found];
    const opened =
      moved || [...now.values()].some(({ element, isControl }) => isControl && !then.has(element));
    const wording = (found: typeof now) =>
      JSON.stringify(Array.from(found.values(), ({ facts }) => [facts.name, facts.state]));
    return {
      answered: (mutationsAfter ?? changes.mutations) !== before.mutations,
      opened,
      changed: opened || wording(then) !== wording(now),
    };
  }
}
