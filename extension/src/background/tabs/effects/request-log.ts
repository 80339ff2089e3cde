/**
 * Logs the recent requests of watched tabs, and the actions that may have caused them.
 *
 * The page knows a request's trigger and its response's shape. The browser knows its redirects, and follows it
 * after the page has gone. Both report each request, and the two reports are merged.
 */
import type { NetworkState, PageRequest } from "../../../shared/messages";
import { isUnsafe, type ResponseSummary } from "../../../shared/page-world";
import type { Effect, NativeDialog } from "../../../shared/protocol";
import {
  attribute,
  type Cause,
  effectsOf,
  isIdle,
  type LoggedRequest,
  type RequestsByCause,
} from "./attribution";
import { hasToken, isSameSite, maskedPath } from "./urls";

const MAX_CAUSES = 200;
const MAX_REQUESTS = 1000;
// The page and the browser report one request within this long of each other.
const PAIRING_MS = 5000;
// A request that has been open for longer is a stream, or waits for news.
const LONG_POLL_MS = 15_000;
const FILTER: chrome.webRequest.RequestFilter = {
  urls: ["http://*/*", "https://*/*"],
  types: ["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"],
};
/** The prefix of a cause's id when the cause is a typed URL and not an event. */
export const TYPED_URL_PREFIX = "address ";
const DISPLAYED_TYPES = /^(text\/(html|plain|xml)|image\/|application\/([\w.+-]*(json|xml)))/i;

interface Entry extends LoggedRequest {
  browserId?: string;
  /** The URL of the last redirect. The browser may continue there under another request id. */
  next?: string;
  isReportedByPage?: boolean;
  /** The page has yet to report the response. */
  awaitsPage?: boolean;
  /** The browser made the request for itself, as for an icon. Cleared if the page reports it too. */
  isBrowserOwn?: boolean;
}

export interface RequestObserver {
  /** Whether to log a request from this tab. Tab -1 is a service worker. */
  watches(tab: number, initiator: string): boolean;
  onChange(): void;
  /** Called for a request that the write blocker's rule stopped, or an unsafe one sent with no report from a page. */
  onUnannounced(request: LoggedRequest, hasEscaped: boolean): void;
  /** Called when a tab's top document fails to load, so that the browser shows its error page. */
  onErrorPage(request: LoggedRequest, tab: number): void;
}

let causes: Cause[] = [];
let entries: Entry[] = [];
let observer: RequestObserver | undefined;
const idle = new Set<string>();
const openers = new Map<number, number>();
/** The URL that each tab last loaded. */
const lastUrls = new Map<number, string>();

/** Start logging, or with no observer stop and remove the listeners, so that requests do not wake the worker. */
export function setRequestObserver(by: RequestObserver | undefined): void {
  const { webRequest: web, webNavigation } = chrome;
  if (by && !observer) {
    web.onBeforeRequest.addListener(onRequest, FILTER);
    web.onBeforeRedirect.addListener(onRedirect, FILTER);
    web.onResponseStarted.addListener(onResponse, FILTER, ["responseHeaders"]);
    web.onErrorOccurred.addListener(onError, FILTER);
    webNavigation.onCreatedNavigationTarget.addListener(onTabOpened);
  } else if (observer && !by) {
    web.onBeforeRequest.removeListener(onRequest);
    web.onBeforeRedirect.removeListener(onRedirect);
    web.onResponseStarted.removeListener(onResponse);
    web.onErrorOccurred.removeListener(onError);
    webNavigation.onCreatedNavigationTarget.removeListener(onTabOpened);
    forgetRequests();
  }
  observer = by;
}

export function forgetRequests(): void {
  [causes, entries] = [[], []];
  idle.clear();
  openers.clear();
  lastUrls.clear();
}

/** Log an action that may cause requests. `continues` is the id under which it was reported before. */
export function logCause(id: string, cause: Pick<Cause, "tab" | "at" | "allowed">, continues?: string): void {
  const earlier = causes.find(({ ids }) => ids.includes(id) || ids.includes(continues ?? id));
  if (earlier) Object.assign(earlier, { ids: [...new Set([...earlier.ids, id])], lastAt: Date.now() });
  else causes = [...causes, { ...cause, ids: [id], lastAt: Date.now() }].toSorted((a, b) => a.at - b.at);
  causes = causes.slice(-MAX_CAUSES);
  observer?.onChange();
}

/** Give this tab's last typed URL the id of its recorded event. */
export function logTypedNavigation(id: string, tab: number): void {
  const last = causes.findLast((each) => each.tab === tab);
  if (last?.ids.at(-1)?.startsWith(TYPED_URL_PREFIX)) logCause(id, last, last.ids[0]);
}

export const requestsByCause = (): RequestsByCause => attribute(causes, requests(), idle);
export const causeOf = (request: LoggedRequest): Cause | undefined =>
  [...requestsByCause()].find(([, own]) => own.includes(request))?.[0];
export const effectsFor = (own: LoggedRequest[]): Effect[] => effectsOf(own, entries, idle);
export const isRoutineRequest = (request: LoggedRequest): boolean =>
  request.trigger.kind === "timer" || isIdle(request, idle);

/** Whether the request's response is still to come. */
export const isPending = (request: Entry): boolean =>
  !request.isHeld && (request.endedAt === undefined || Boolean(request.awaitsPage));

/** Whether the tab's page is waiting for a response, or has had one since this time. */
export const isLoading = (tab: number, since: number): boolean =>
  entries.some((each) => each.tabs.includes(tab) && (each.endedAt ?? since) >= since);

/** Say whether the tab's page still waits for data, and whether it was refused any since the last action. */
export function networkStateOf(tab: number): NetworkState {
  const own = requests().filter(
    (each) => each.tabs.includes(tab) && !(each.isTelemetry || isIdle(each, idle)),
  );
  const page = own.findLast(({ effect }) => effect.kind === "page" && effect.content !== "file");
  const since = Math.max(page?.at ?? 0, causes.findLast((each) => each.tab === tab)?.at ?? 0);
  const data = own.filter((each) => each.at >= since && isSameSite(each.url, lastUrls.get(tab)));
  const latest = new Map(data.map((each) => [each.effect.pattern, each]));
  const isRefused = ({ effect: { status, kind }, endedAt, isHeld }: Entry) =>
    status ? status >= 400 && (status !== 404 || kind === "page") : kind === "script" && endedAt && !isHeld;
  return {
    isLoading: own.some((each) => isPending(each) && Date.now() - each.at < LONG_POLL_MS),
    hasFailed: [...latest.values(), ...(page ? [page] : [])].some(isRefused),
  };
}

export function logRequest(tab: number, sent: PageRequest): LoggedRequest {
  const { id, url, page, trigger, digest, kind, method = "GET", only_asks, path, isOneWay, isLate } = sent;
  const has_token = (!isUnsafe(sent) && hasToken(url, page)) || undefined;
  const entry =
    (!sent.canWait && findUnpaired(url, method, ({ isReportedByPage }) => !isReportedByPage)) ||
    addEntry(tab, id, url);
  entry.effect = { ...entry.effect, kind, method, only_asks, has_token, pattern: path };
  const isTelemetry = isOneWay && !isSameSite(url, page);
  Object.assign(entry, { id, tabs: tabsOf(tab), page, trigger, digest, isTelemetry, isReportedByPage: true });
  Object.assign(entry, { isLate, isBrowserOwn: false, awaitsPage: kind === "script" && !isOneWay });
  if (kind === "socket" || kind === "storage") entry.endedAt = entry.at;
  observer?.onChange();
  return entry;
}

export function logResponse(
  { id, status, content, shape, redirect }: ResponseSummary,
  dialog?: NativeDialog,
): void {
  const entry = entries.findLast((each) => each.id === id);
  if (!entry) return;
  const { effect } = entry;
  // A service worker may answer in the server's place, and a failure of either counts.
  const statuses = [effect.status, status].filter((each) => each !== undefined && each >= 100 && each < 1000);
  effect.status = statuses.length > 0 ? Math.max(...statuses.map(Number)) : undefined;
  Object.assign(effect, { content: effect.content ?? content, shape, redirect: effect.redirect ?? redirect });
  Object.assign(entry, { endedAt: Date.now(), awaitsPage: false, dialog });
  observer?.onChange();
}

/** Stop waiting for an unloaded page to report its responses. */
export function logPageUnloaded(tab: number): void {
  for (const entry of entries) if (entry.tabs[0] === tab) entry.awaitsPage = false;
}

const requests = () => entries.filter(({ isBrowserOwn }) => !isBrowserOwn);

const tabsOf = (tab: number) => (tab < 0 ? [] : [tab, ...[openers.get(tab) ?? []].flat()]);

function addEntry(tab: number, id: string, url: string, at = Date.now()): Entry {
  const entry = { id, tabs: tabsOf(tab), url, at, trigger: { at }, effect: { pattern: maskedPath(url) } };
  // Evict routine requests first, so that a page that polls cannot push out an action's.
  if (entries.length >= MAX_REQUESTS) entries.splice(Math.max(entries.findIndex(isRoutineRequest), 0), 1);
  entries.push(entry);
  return entry;
}

function findUnpaired(url: string, method: string, isFree: (entry: Entry) => boolean): Entry | undefined {
  const since = Date.now() - PAIRING_MS;
  return entries.find(
    (each) =>
      each.url === url && each.effect.method === method && each.at > since && !each.isHeld && isFree(each),
  );
}

function onTabOpened({ tabId, sourceTabId }: { tabId: number; sourceTabId: number }): void {
  openers.set(tabId, sourceTabId);
  for (const entry of entries) if (entry.tabs[0] === tabId) entry.tabs = tabsOf(tabId);
}

function onRequest(details: chrome.webRequest.OnBeforeRequestDetails): undefined {
  const { requestId, tabId, method, type, initiator = "", timeStamp } = details;
  const url = details.url.replace(/#.*/s, "");
  const redirected = entries.findLast(
    (each) => each.next === url && timeStamp - (each.endedAt ?? timeStamp) < PAIRING_MS,
  );
  if (redirected) Object.assign(redirected, { browserId: requestId, next: undefined, endedAt: undefined });
  const isTypedUrl = type === "main_frame" && !initiator.startsWith("http");
  if (entryOf(details) || method === "OPTIONS" || !observer?.watches(tabId, isTypedUrl ? url : initiator))
    return;
  // A typed URL is its own cause, so what loads after it is not attributed to the click before.
  if (isTypedUrl && !initiator.startsWith("chrome-extension"))
    logCause(TYPED_URL_PREFIX + requestId, { tab: tabId, at: timeStamp });
  let entry = findUnpaired(
    url,
    method,
    ({ browserId, isReportedByPage }) => Boolean(isReportedByPage) && !browserId,
  );
  if (!entry) {
    entry = addEntry(tabId, requestId, url, timeStamp);
    const kind = type.endsWith("_frame") ? "page" : "script";
    const has_token =
      (!isUnsafe({ method }) && !isTypedUrl && hasToken(url, lastUrls.get(tabId))) || undefined;
    Object.assign(entry.effect, { kind, method, has_token });
    const isOutsideTopPage = type === "sub_frame" || tabId < 0 || type === "other";
    entry.isBrowserOwn = isOutsideTopPage && !isUnsafe({ method });
    entry.isTelemetry = type === "ping" && !isSameSite(url, initiator);
  }
  entry.browserId = requestId;
  if (type === "main_frame") lastUrls.set(tabId, url);
  observer.onChange();
}

const entryOf = ({ requestId }: { requestId: string }) =>
  entries.findLast(({ browserId }) => browserId === requestId);

function onRedirect(details: chrome.webRequest.OnBeforeRedirectDetails): void {
  const entry = entryOf(details);
  if (!entry) return;
  entry.next = details.redirectUrl.replace(/#.*/s, "");
  // An internal redirect, as from http to https, is not the app's.
  if (details.statusLine.includes("Internal Redirect")) return;
  // If a service worker answers the redirected request, no other status follows.
  entry.effect.status = details.statusCode;
  entry.effect.redirect ??= maskedPath(details.redirectUrl);
}

function onResponse(details: chrome.webRequest.OnResponseStartedDetails): void {
  const entry = entryOf(details);
  if (!entry) return;
  const header = (wanted: string) =>
    details.responseHeaders?.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  const [type, { statusCode }] = [header("content-type"), details];
  const isDownload =
    entry.effect.kind === "page" && (details.type === "other" || (type && !DISPLAYED_TYPES.test(type)));
  if (statusCode === 200 && (isDownload || /^\s*attachment/i.test(header("content-disposition"))))
    entry.effect.content = "file";
  if (!entry.effect.status || entry.effect.status < 400) entry.effect.status = statusCode;
  entry.next = undefined;
  entry.endedAt ??= Date.now();
  if (!entry.isReportedByPage && isUnsafe(entry.effect) && details.tabId >= 0)
    observer?.onUnannounced(entry, true);
  observer?.onChange();
}

function onError(details: chrome.webRequest.OnErrorOccurredDetails): void {
  const entry = entryOf(details);
  if (!entry) return;
  entry.endedAt ??= Date.now();
  if (details.error === "net::ERR_BLOCKED_BY_CLIENT") observer?.onUnannounced(entry, false);
  else if (details.type === "main_frame" && details.error !== "net::ERR_ABORTED")
    observer?.onErrorPage(entry, details.tabId);
  observer?.onChange();
}

/** The effects that were last reported for each cause. */
const reportedEffects = new WeakMap<Cause, string>();

/** Return the effects that changed since the last call, under each of a cause's ids that `wanted` selects. */
export function takeChangedEffects(wanted: (ids: string[]) => string[]): Record<string, Effect[]> {
  const found: Record<string, Effect[]> = {};
  for (const [cause, own] of requestsByCause()) {
    const [effects, ids] = [
      effectsFor(own),
      wanted(cause.ids).filter((id) => !id.startsWith(TYPED_URL_PREFIX)),
    ];
    const serialized = JSON.stringify([ids, effects]);
    if (reportedEffects.get(cause) !== serialized) for (const id of ids) found[id] = effects;
    reportedEffects.set(cause, serialized);
  }
  return found;
}
