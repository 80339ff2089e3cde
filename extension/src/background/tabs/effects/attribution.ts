/** Says which action each request belongs to, and which belong to none. */
import { isUnsafe, type Trigger } from "../../../shared/page-world";
import type { Effect, NativeDialog } from "../../../shared/protocol";

// A page's own clock and the extension's differ by rounding.
const CLOCK_TOLERANCE_MS = 10;
// A request of unknown descent belongs to an action that was still going on this long before.
const WINDOW_MS = 2000;
// An app may send what it has gathered every few seconds.
const FLUSH_MS = 5000;
const REPEAT_MS = 1500;
const MAX_EFFECTS = 30;

/** An action of the person's, or an act. */
export interface Cause {
  /** Typing that goes on is reported under a new id each time. */
  ids: string[];
  tab: number;
  at: number;
  /** When it was last heard of. */
  lastAt: number;
  /** For an act that only reads: the unsafe requests that it may send. */
  allowed?: Effect[];
}

export interface LoggedRequest {
  id: string;
  /** Its tab, and the tab that opened that. Empty if a service worker sent it. */
  tabs: number[];
  url: string;
  /** The address of the document that sent it. */
  page?: string;
  at: number;
  endedAt?: number;
  trigger: Trigger;
  digest?: number;
  effect: Effect;
  /** What a dialog asked, and how it was answered. */
  dialog?: NativeDialog;
  isLate?: boolean;
  /** It was not sent. */
  isHeld?: boolean;
  /** Statistics for another company, which no step depends on. */
  isTelemetry?: boolean;
}

export type RequestsByCause = Map<Cause, LoggedRequest[]>;

/** Both lists are in the order of time. `idle` gains the signatures of requests that need no action. */
export function attribute(causes: Cause[], requests: LoggedRequest[], idle: Set<string>): RequestsByCause {
  const found: RequestsByCause = new Map(causes.map((cause) => [cause, []]));
  const previousBySignature = new Map<string, LoggedRequest>();
  for (const request of requests.filter(({ isTelemetry }) => !isTelemetry)) {
    const [{ kind, at }, signature] = [request.trigger, signatureOf(request)];
    const cause = causes.findLast(
      (each) => each.at <= at + CLOCK_TOLERANCE_MS && isFromTab(request, each.tab),
    );
    const own = cause && found.get(cause);
    const isInput = kind === "input" || kind === "leaving";
    const isNear = cause && own && at - activeUntil(cause, own) < (kind === "timer" ? FLUSH_MS : WINDOW_MS);
    const previous = previousBySignature.get(signature);
    // One that comes again with no action between, or with the load of any page, is the page's own habit.
    const isRoutine =
      previous && (kind === "load" ? previous.page !== request.page : kind && own?.includes(previous));
    if (!isInput && (!isNear || isRoutine)) idle.add(signature);
    if (!isInput) previousBySignature.set(signature, request);
    if (isInput || isNear) own?.push(request);
  }
  return found;
}

export function isIdle(request: LoggedRequest, idle: Set<string>): boolean {
  const { kind } = request.trigger;
  const isNavigation = request.effect.kind === "page";
  return kind !== "input" && kind !== "leaving" && !isNavigation && idle.has(signatureOf(request));
}

/** What is reported of a cause's requests. `all` has those of other causes too, which these may repeat. */
export function effectsOf(own: LoggedRequest[], all: LoggedRequest[], idle: Set<string>): Effect[] {
  const effects = own.flatMap((request): Effect[] => {
    const { kind } = request.trigger;
    const trigger = isIdle(request, idle) ? "idle" : kind === "input" ? undefined : kind;
    const isNoise = trigger && trigger !== "leaving" && !isUnsafe(request.effect);
    if (request.isHeld || isNoise || (kind === "timer" && trigger === "idle")) return [];
    return [
      { ...request.effect, trigger, is_repeat: all.some((each) => isRepeatOf(request, each)) || undefined },
    ];
  });
  const distinct = new Map(effects.map((each, at) => [isUnsafe(each) ? at : JSON.stringify(each), each]));
  const ranked = [...distinct.values()].toSorted((a, b) => Number(isUnsafe(b)) - Number(isUnsafe(a)));
  return ranked.slice(0, MAX_EFFECTS);
}

const isFromTab = ({ tabs }: LoggedRequest, tab: number) => tabs.length === 0 || tabs.includes(tab);

const signatureOf = ({ effect }: LoggedRequest) => `${effect.method} ${effect.pattern}`;

function activeUntil(cause: Cause, own: LoggedRequest[]): number {
  const direct = own.filter(({ trigger, effect }) => trigger.kind === "input" || effect.kind === "page");
  return Math.max(cause.lastAt, ...direct.map(({ endedAt }) => endedAt ?? Date.now()));
}

function isRepeatOf(request: LoggedRequest, other: LoggedRequest): boolean {
  const isJustBefore = other !== request && other.at <= request.at && request.at - other.at < REPEAT_MS;
  const isAlike = other.url === request.url && other.effect.method === request.effect.method;
  const isEarlier = other.at < request.at || other.id < request.id;
  return (
    isJustBefore && isEarlier && isAlike && request.digest !== undefined && other.digest === request.digest
  );
}
