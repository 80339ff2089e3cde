/** Holds clicks and keys that are steps only if the page reacts to them. */
import type { Action, ActionSnapshot } from "../../shared/messages";
import { maskUrl } from "../privacy/secrets";
import type { ElementScan } from "../scan/element-scan";
import type { ActionBuffer, ActionDetails, Watcher } from "./watcher";

// Long enough for a framework to draw, and too short for a ticker to pass for a reaction.
const REACTION_MS = 60;
const STILL_MS = 250;
// How long an app may take to react if it asks its server first.
const SLOW_MS = 2000;

export interface PageReaction {
  /** The page had been still, and changed at once. */
  reactedAtOnce: boolean;
  /** The page has new controls, or another URL. */
  hasNewControls: boolean;
  /** The page's controls or messages have changed. */
  hasChanged: boolean;
  /** The page shows text that it did not show before. */
  hasNewText: boolean;
}

export interface Baseline {
  scan?: ElementScan;
  mutations: number;
  wasStill: boolean;
}

interface TentativeAction {
  type: Action["type"];
  snapshot: ActionSnapshot;
  details?: ActionDetails;
  before: Baseline;
  /** Whether to keep waiting while nothing at all happens. */
  mayBeSlow?: boolean;
  isStep(reaction: PageReaction): boolean;
}

export class TentativeActions implements ActionBuffer {
  private held?: TentativeAction & { at: number; mutationsAfter?: number };

  constructor(private readonly watcher: Watcher) {}

  before(): Baseline {
    const { scan, changes } = this.watcher;
    return {
      scan,
      mutations: changes.mutations,
      wasStill: performance.now() - changes.mutatedAt > STILL_MS,
    };
  }

  hold(action: TentativeAction): void {
    this.decide(false);
    const held: NonNullable<typeof this.held> = { ...action, at: performance.now() };
    this.held = held;
    setTimeout(() => {
      held.mutationsAfter = this.watcher.changes.mutations;
    }, REACTION_MS);
    this.watcher.changes.scheduleSettle();
  }

  /** Discard the held action for this snapshot, which a later action has absorbed. */
  drop(snapshot: ActionSnapshot): void {
    if (this.held?.snapshot === snapshot) this.held = undefined;
  }

  finish(leaving: boolean): void {
    this.decide(leaving);
  }

  beforeScreen(): void {
    const { held } = this;
    const isUnanswered = held?.mayBeSlow && held.before.mutations === this.watcher.changes.mutations;
    if (!(isUnanswered && maskUrl(location.href) === held.snapshot.layout.url)) this.decide(false);
  }

  private decide(leaving: boolean): void {
    const { held } = this;
    this.held = undefined;
    if (!held || (held.mayBeSlow && performance.now() - held.at > SLOW_MS)) return;
    const reaction = leaving
      ? { reactedAtOnce: true, hasNewControls: true, hasChanged: true, hasNewText: true }
      : this.reactionTo(held);
    if (held.isStep(reaction)) this.watcher.report(held.type, held.snapshot, held.details);
  }

  private reactionTo({ before, snapshot, mutationsAfter }: NonNullable<typeof this.held>): PageReaction {
    const { changes } = this.watcher;
    const moved = maskUrl(location.href) !== snapshot.layout.url;
    changes.flushMutations();
    if (!before.scan || changes.mutations === before.mutations) {
      return { reactedAtOnce: false, hasNewControls: moved, hasChanged: moved, hasNewText: false };
    }
    const [then, now] = [before.scan.elements, this.watcher.read().scan.elements];
    const opened =
      moved || [...now.values()].some(({ element, isControl }) => isControl && !then.has(element));
    const names = (found: typeof now) =>
      Array.from(found.values(), ({ facts }) => facts.name?.replace(/\d/g, ""));
    const whole = (found: typeof now) =>
      JSON.stringify([names(found), Array.from(found.values(), ({ facts }) => facts.state)]);
    const known = new Set(names(then));
    return {
      reactedAtOnce: before.wasStill && (mutationsAfter ?? changes.mutations) !== before.mutations,
      hasNewControls: opened,
      hasChanged: opened || whole(then) !== whole(now),
      hasNewText: names(now).some((name) => !known.has(name)),
    };
  }
}
