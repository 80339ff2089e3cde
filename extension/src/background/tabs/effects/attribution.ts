/** Attributes each request to the action that caused it, or to none. */
import { isUnsafe, type Trigger } from "../../../shared/page-world";
import type { Effect, NativeDialog } from "../../../shared/protocol";

// The page's clock and the extension's differ by rounding.
const CLOCK_TOLERANCE_MS = 10;
// A request with an unknown trigger belongs to an action that was still going on this long before.
const WINDOW_MS = 2000;
// An app may batch its writes and send them every few seconds.
const FLUSH_MS = 5000;
const REPEAT_MS = 1500;
const MAX_EFFECTS = 30;

/** Something that can cause requests: a person's action or an act of the autopilot. */
export interface Cause {
  /** Continued typing is reported under a new id each time. */
  ids: string[];
  tab: number;
  at: number;
  /** When the action was last reported. */
  lastAt: number;
  /** For an act that only reads: the unsafe requests that it may send. */
  allowed?: Effect[];
}

export interface LoggedRequest {
  id: string;
  /** The request's tab, and that tab's opener. Empty if a service worker sent it. */
  tabs: number[];
  url: string;
  /** The URL of the document that sent the request. */
  page?: string;
  at: number;
  endedAt?: number;
  trigger: Trigger;
  digest?: number;
  effect: Effect;
  /** What a dialog asked, and how it was answered. */
  dialog?: NativeDialog;
  isLate?: boolean;
  /** The request was held back and not sent. */
  isHeld?: boolean;
  /** The request is a one-way report to another site, which no step depends on. */
  isTelemetry?: boolean;
}

export type RequestsByCause = Map<Cause, LoggedRequest[]>;

/** Group requests by cause. Both lists are in time order. `idle` gains the signatures of uncaused requests. */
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
    // A request is routine if it repeats with no action between, or comes with the load of different pages.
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

/** Turn a cause's requests into effects. `all` includes other causes' requests, to detect repeats. */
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
