/**
 * Holds back a tab's unsafe requests while a `read` step is performed in it.
 *
 * The page's script asks before it sends, so that a held request can still be sent once it is approved. A
 * sender that does not ask, such as a worker, is blocked by a declarativeNetRequest rule.
 */

import type { RequestVerdict } from "../../../shared/messages";
import { isUnsafe } from "../../../shared/page-world";
import type { Effect } from "../../../shared/protocol";
import { serialQueue } from "../../../shared/timing";
import { matchesPattern } from "../../../shared/url-patterns";
import type { Cause, LoggedRequest } from "./attribution";
import { causeOf, isRoutineRequest } from "./request-log";

type Rule = chrome.declarativeNetRequest.Rule;

const TYPES = ["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"] as const;
const serially = serialQueue();

let blockedTab: number | undefined;
/** URL filters for the requests that are let through. */
const allowedFilters = new Set<string>();
let appliedRules: string | undefined;
let held: LoggedRequest[] = [];

export const areWritesBlocked = (tab: number): boolean => blockedTab === tab;

export function blockWrites(tab: number, allowed: Effect[]): Promise<void> {
  blockedTab = tab;
  allowedFilters.clear();
  for (const { pattern = "/" } of allowed) allowedFilters.add(encodeURI(pattern.replaceAll("{id}", "*")));
  return applyRules();
}

export function unblockWrites(): Promise<void> {
  blockedTab = undefined;
  return applyRules();
}

/** Return the read-only act that must not send this request, if there is one. */
export function actForbidding(request: LoggedRequest): Cause | undefined {
  const isWatched = blockedTab !== undefined || request.isLate;
  if (!isUnsafe(request.effect) || request.isTelemetry || !isWatched) return undefined;
  const cause = causeOf(request);
  if (!cause?.allowed || isRoutineRequest(request)) return undefined;
  const { method, pattern } = request.effect;
  const isAllowed = (each: Effect) =>
    each.method === method &&
    matchesPattern(each.pattern ?? "/", `http://app${pattern}`) &&
    // A URL that the page calls routinely is still not allowed when a click calls it.
    (each.trigger === undefined || each.trigger === "leaving" || request.trigger.kind !== "input");
  return cause.allowed.some(isAllowed) ? undefined : cause;
}

export async function holdOrSend(request: LoggedRequest): Promise<RequestVerdict> {
  if (actForbidding(request)) {
    request.isHeld = true;
    held.push(request);
    return "hold";
  }
  if (blockedTab !== undefined) allowedFilters.add(`|${request.url}|`);
  await applyRules();
  return "send";
}

/** Attribute the held requests to the act that begins now, which lets the page send them. */
export function releaseHeld(blocked: LoggedRequest[]): void {
  const at = Date.now();
  for (const request of [...held, ...blocked])
    Object.assign(request, { isHeld: false, at, trigger: { kind: "input", at } });
  held = [];
}

export function forgetHeld(): void {
  held = [];
}

function applyRules(): Promise<void> {
  return serially(async () => {
    const rules = blockedTab === undefined ? [] : rulesFor(blockedTab);
    if (JSON.stringify(rules) === appliedRules) return;
    // A worker that has died may have left its rules behind.
    const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules: rules });
    appliedRules = JSON.stringify(rules);
  });
}

function rulesFor(tab: number): Rule[] {
  const condition: Rule["condition"] = {
    tabIds: [tab],
    resourceTypes: [...TYPES],
    excludedRequestMethods: ["get", "head", "options"],
  };
  const allowing = [...allowedFilters].map(
    (urlFilter, at): Rule => ({
      id: at + 2,
      priority: 2,
      action: { type: "allow" },
      condition: { ...condition, urlFilter },
    }),
  );
  return [{ id: 1, priority: 1, action: { type: "block" }, condition }, ...allowing];
}
