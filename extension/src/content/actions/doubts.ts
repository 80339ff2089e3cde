/** Clicks and keys that are steps only if they turn out to do something. */
import type { Action, Moment } from "../../shared/messages";
import type { Survey } from "../page/scan";
import { maskUrl } from "../privacy/secrets";
import type { Details, Holder, Watcher } from "../watcher";

// Long enough for a framework to draw, and too short for a ticker to be taken for an answer.
const ANSWER_MS = 60;
const STILL_MS = 250;
// For an app that asks its server first.
const SLOW_MS = 2000;

export interface Effect {
  /** The page had been still, and changed at once. */
  answered: boolean;
  /** It has controls that it did not have, or another address. */
  opened: boolean;
  /** Its controls or messages are not what they were. */
  changed: boolean;
  /** It says something that it did not say. */
  worded: boolean;
}

export interface Before {
  survey?: Survey;
  mutations: number;
  wasStill: boolean;
}

interface Doubt {
  type: Action["type"];
  moment: Moment;
  details?: Details;
  before: Before;
  /** Whether to go on waiting while nothing at all happens. */
  mayBeSlow?: boolean;
  counts(effect: Effect): boolean;
}

export class Doubts implements Holder {
  private held?: Doubt & { at: number; mutationsAfter?: number };

  constructor(private readonly watcher: Watcher) {}

  before(): Before {
    const { survey, changes } = this.watcher;
    return {
      survey,
      mutations: changes.mutations,
      wasStill: performance.now() - changes.mutatedAt > STILL_MS,
    };
  }

  hold(doubt: Doubt): void {
    this.decide(false);
    const held: NonNullable<typeof this.held> = { ...doubt, at: performance.now() };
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
    const { held } = this;
    const isUnanswered = held?.mayBeSlow && held.before.mutations === this.watcher.changes.mutations;
    if (!(isUnanswered && maskUrl(location.href) === held.moment.layout.url)) this.decide(false);
  }

  private decide(leaving: boolean): void {
    const { held } = this;
    this.held = undefined;
    if (!held || (held.mayBeSlow && performance.now() - held.at > SLOW_MS)) return;
    const effect = leaving
      ? { answered: true, opened: true, changed: true, worded: true }
      : this.effectOf(held);
    if (held.counts(effect)) this.watcher.report(held.type, held.moment, held.details);
  }

  private effectOf({ before, moment, mutationsAfter }: NonNullable<typeof this.held>): Effect {
    const { changes } = this.watcher;
    const moved = maskUrl(location.href) !== moment.layout.url;
    changes.catchUp();
    if (!before.survey || changes.mutations === before.mutations) {
      return { answered: false, opened: moved, changed: moved, worded: false };
    }
    const [then, now] = [before.survey.found, this.watcher.read().survey.found];
    const opened =
      moved || [...now.values()].some(({ element, isControl }) => isControl && !then.has(element));
    const names = (found: typeof now) =>
      Array.from(found.values(), ({ facts }) => facts.name?.replace(/\d/g, ""));
    const whole = (found: typeof now) =>
      JSON.stringify([names(found), Array.from(found.values(), ({ facts }) => facts.state)]);
    const known = new Set(names(then));
    return {
      answered: before.wasStill && (mutationsAfter ?? changes.mutations) !== before.mutations,
      opened,
      changed: opened || whole(then) !== whole(now),
      worded: names(now).some((name) => !known.has(name)),
    };
  }
}
