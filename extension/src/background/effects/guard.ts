/**
 * Holds back a tab's unsafe requests while a step that only reads is done in it.
 *
 * The page's script asks before it sends, so that a held request can still be sent once it is approved.
 * What does not ask, such as a worker, is blocked by a rule of the browser's.
 */
import { isAt } from "../../shared/addresses";
import type { RequestVerdict } from "../../shared/messages";
import { isUnsafe } from "../../shared/page-world";
import type { Effect } from "../../shared/protocol";
import { inOrder } from "../../shared/timing";
import type { Cause, Request } from "./attribution";
import { attributed, isHabitual } from "./log";

type Rule = chrome.declarativeNetRequest.Rule;

const TYPES = ["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"] as const;
const oneAtATime = inOrder();

let guarded: number | undefined;
/** Filters for the addresses that may be sent to. */
const exceptions = new Set<string>();
let applied: string | undefined;
let held: Request[] = [];

export const isGuarded = (tab: number): boolean => guarded === tab;

export function raiseGuard(tab: number, allowed: Effect[]): Promise<void> {
  guarded = tab;
  exceptions.clear();
  for (const { pattern = "/" } of allowed) exceptions.add(encodeURI(pattern.replaceAll("{id}", "*")));
  return applyRules();
}

export function lowerGuard(): Promise<void> {
  guarded = undefined;
  return applyRules();
}

/** Returns the act that must not send this request, if there is one. */
export function forbiddenBy(request: Request): Cause | undefined {
  const isWatched = guarded !== undefined || request.isLate;
  if (!isUnsafe(request.effect) || request.isTelemetry || !isWatched) return undefined;
  const [cause] = [...attributed()].find(([, own]) => own.includes(request)) ?? [];
  if (!cause?.allowed || isHabitual(request)) return undefined;
  const { method, pattern } = request.effect;
  const isAllowed = (each: Effect) =>
    each.method === method &&
    isAt(each.pattern ?? "/", `http://app${pattern}`) &&
    // A habit of the page's is no excuse for what a click sends to the same address.
    (each.trigger === undefined || each.trigger === "leaving" || request.trigger.kind !== "input");
  return cause.allowed.some(isAllowed) ? undefined : cause;
}

export async function verdictOn(request: Request): Promise<RequestVerdict> {
  if (forbiddenBy(request)) {
    request.isHeld = true;
    held.push(request);
    return "hold";
  }
  if (guarded !== undefined) exceptions.add(`|${request.url}|`);
  await applyRules();
  return "send";
}

/** Makes the held requests the doing of the act that begins now, which lets the page send them. */
export function releaseHeld(blocked: Request[]): void {
  const at = Date.now();
  for (const request of [...held, ...blocked])
    Object.assign(request, { isHeld: false, at, trigger: { kind: "input", at } });
  held = [];
}

export function forgetHeld(): void {
  held = [];
}

function applyRules(): Promise<void> {
  return oneAtATime(async () => {
    const rules = guarded === undefined ? [] : rulesFor(guarded);
    if (JSON.stringify(rules) === applied) return;
    // A worker that has died may have left its rules behind.
    const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules: rules });
    applied = JSON.stringify(rules);
  });
}

function rulesFor(tab: number): Rule[] {
  const condition: Rule["condition"] = {
    tabIds: [tab],
    resourceTypes: [...TYPES],
    excludedRequestMethods: ["get", "head", "options"],
  };
  const allowing = [...exceptions].map(
    (urlFilter, at): Rule => ({
      id: at + 2,
      priority: 2,
      action: { type: "allow" },
      condition: { ...condition, urlFilter },
    }),
  );
  return [{ id: 1, priority: 1, action: { type: "block" }, condition }, ...allowing];
}
