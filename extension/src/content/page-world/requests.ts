/** Reports each request and its response's shape to the content script, which may have the request held. */
import { newId } from "../../shared/encoding";
import {
  isUnsafe,
  listenAcrossWorlds,
  type OutgoingRequest,
  postAcrossWorlds,
  type ResponseSummary,
} from "../../shared/page-world";
import { isGraphQlQuery, parseJson, shapeOfResponse } from "../../shared/shapes";
import { withTimeout } from "../../shared/timing";
import { currentTrigger, keepTrigger, setTrigger } from "./triggers";
import { wrap } from "./wrapping";

// A page may leave as soon as a write is answered, so it waits this long for the response to be read first.
const READ_FIRST_MS = 250;
// A longer response is data and not a status, and reading it would hold up the page.
const MAX_CHARS = 2_000_000;
const { text: readText } = Response.prototype;
const { submit: submitForm } = HTMLFormElement.prototype;

const heldRequests = new Map<string, (isSent: boolean) => void>();

export function wrapRequests(signal: AbortSignal): void {
  listenAcrossWorlds("verdict", ({ id, isSent }) => heldRequests.get(id)?.(isSent), signal);
  wrapFetch(signal);
  wrapXhr(signal);
  wrapForms(signal);
  wrap(Navigator.prototype, "sendBeacon", signal, (original, [url, body]) => {
    const request = { ...describeRequest("POST", url, body), isOneWay: true };
    return sendOrHold(request, () => original(url, body)) ?? true;
  });
  const reporterFor =
    (kind: "socket" | "storage") => (original: (...parts: unknown[]) => unknown, parts: unknown[]) => {
      const trigger = currentTrigger();
      if (trigger.kind === "input" || trigger.kind === "leaving")
        postAcrossWorlds("sending", { id: newId(), kind, url: "", trigger });
      return original(...parts);
    };
  wrap(WebSocket.prototype, "send", signal, reporterFor("socket"));
  for (const name of ["setItem", "removeItem", "clear"])
    wrap(Storage.prototype, name, signal, reporterFor("storage"));
  wrap(IDBDatabase.prototype, "transaction", signal, (original, parts) =>
    parts[1] === "readwrite" ? reporterFor("storage")(original, parts) : original(...parts),
  );
  const onNavigate = ({ downloadRequest, destination: { url } }: NavigateEvent) => {
    if (downloadRequest === null) return;
    const request: OutgoingRequest = { ...describeRequest("GET", url), kind: "page" };
    postAcrossWorlds("sending", request);
    if (!url.startsWith("http"))
      postAcrossWorlds("answered", { id: request.id, status: 200, content: "file" });
  };
  navigation.addEventListener("navigate", onNavigate, { signal });
}

function wrapFetch(signal: AbortSignal): void {
  wrap(window, "fetch", signal, (original, parts) => {
    const [resource, options] = parts as Parameters<typeof fetch>;
    const given = resource instanceof Request ? resource : undefined;
    const request = describeRequest(options?.method ?? given?.method, given?.url ?? resource, options?.body);
    request.isOneWay =
      (options?.mode ?? given?.mode) === "no-cors" || (options?.keepalive ?? given?.keepalive);
    const fetched = new Promise<Response>((resolve, reject) =>
      sendOrHold(
        request,
        () => resolve(original(...parts)),
        () => reject(new TypeError("Failed to fetch")),
      ),
    );
    const reported: Promise<unknown> = fetched.then(
      (response) => reportResponse(request, response, options?.body),
      () => postAcrossWorlds("answered", { id: request.id }),
    );
    const answered = fetched.then(async (response) => {
      if (isUnsafe(request)) await withTimeout(READ_FIRST_MS, reported);
      return response;
    });
    return keepTrigger(answered, request.trigger);
  });
}

async function reportResponse(request: OutgoingRequest, response: Response, body: unknown): Promise<void> {
  const { status, headers, url, redirected } = response;
  const type = headers.get("content-type") ?? "";
  const isShort = Number(headers.get("content-length")) < MAX_CHARS && !/stream|ndjson|multipart/.test(type);
  const isRead = isShort && (isUnsafe(request) || redirected || url.includes("?"));
  const text = isRead ? await readText.call(response.clone()).catch(() => undefined) : "";
  const answer = {
    id: request.id,
    status: text === undefined ? 0 : status,
    redirect: redirected ? url : undefined,
  };
  postAcrossWorlds("answered", { ...answer, ...(isRead && summarizeBody(text ?? "", body)) });
}

function wrapXhr(signal: AbortSignal): void {
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap(XMLHttpRequest.prototype, "open", signal, (original, parts, xhr) => {
    opened.set(xhr, parts);
    return original(...parts);
  });
  wrap(XMLHttpRequest.prototype, "send", signal, (original, [body], xhr) => {
    const [method, url, isAsync = true] = opened.get(xhr) ?? [];
    if (url === undefined) return original(body);
    const request = { ...describeRequest(String(method), url, body), canWait: Boolean(isAsync) };
    const done = new AbortController();
    const options = { capture: true, signal: done.signal };
    xhr.addEventListener(
      "readystatechange",
      () => xhr.readyState === 4 && setTrigger(request.trigger),
      options,
    );
    const onEnd = () => {
      done.abort();
      const isText = xhr.responseType === "" || xhr.responseType === "text";
      const text = isText
        ? xhr.responseText
        : xhr.responseType === "json"
          ? JSON.stringify(xhr.response)
          : "";
      const hasMoved = xhr.responseURL && xhr.responseURL !== request.url;
      const redirect = hasMoved ? xhr.responseURL : undefined;
      postAcrossWorlds("answered", {
        id: request.id,
        status: xhr.status,
        redirect,
        ...summarizeBody(text, body),
      });
    };
    xhr.addEventListener("loadend", onEnd, options);
    const fail = () => {
      for (const type of ["error", "loadend"]) xhr.dispatchEvent(new ProgressEvent(type));
    };
    return sendOrHold(request, () => original(body), fail);
  });
}

function wrapForms(signal: AbortSignal): void {
  wrap(HTMLFormElement.prototype, "submit", signal, (original, _, form) =>
    isPosted(form) ? sendOrHold(describeForm(form), original) : original(),
  );
  const onSubmit = (event: SubmitEvent) => {
    const [form, { submitter }] = [event.target, event];
    if (event.defaultPrevented || !(form instanceof HTMLFormElement && isPosted(form, submitter))) return;
    const request = describeForm(form, submitter);
    sendOrHold(request, () => event.defaultPrevented && submitAs(form, submitter));
    if (heldRequests.has(request.id)) event.preventDefault();
  };
  // Listen last, after the page's own listeners have had the chance to cancel.
  addEventListener("submit", () => addEventListener("submit", onSubmit, { once: true, signal }), {
    capture: true,
    signal,
  });
}

/** Submit a form as its button would, without firing `submit` a second time. */
function submitAs(form: HTMLFormElement, submitter: HTMLElement | null): void {
  const { name = "", value = "" } = (submitter ?? {}) as Partial<HTMLButtonElement>;
  const hiddenInput = Object.assign(document.createElement("input"), { type: "hidden", name, value });
  form.append(hiddenInput);
  for (const part of ["action", "method", "enctype", "target"]) {
    const own = submitter?.getAttribute(`form${part}`);
    if (own) form.setAttribute(part, own);
  }
  submitForm.call(form);
  hiddenInput.remove();
}

const isPosted = (form: HTMLFormElement, button?: Element | null) =>
  (button?.getAttribute("formmethod") ?? form.getAttribute("method"))?.toLowerCase() === "post";

function describeForm(form: HTMLFormElement, button?: Element | null): OutgoingRequest {
  const action = button?.getAttribute("formaction") || form.getAttribute("action") || location.href;
  return { ...describeRequest("POST", action, new FormData(form)), kind: "page" };
}

/** Report a request, and call `send` now or when it is released. Returns its result only if it was sent now. */
function sendOrHold<T>(request: OutgoingRequest, send: () => T, fail = () => {}): T | undefined {
  if (!postAcrossWorlds("sending", request)) return send();
  heldRequests.set(request.id, (isSent) => {
    heldRequests.delete(request.id);
    if (isSent) send();
    else fail();
  });
  return undefined;
}

function describeRequest(given: string | undefined, address: unknown, body?: unknown): OutgoingRequest {
  const [method, trigger] = [(given ?? "GET").toUpperCase(), currentTrigger()];
  const url = URL.parse(String(address), document.baseURI)?.href.replace(/#.*/s, "") ?? "";
  const isLeaving = /hide|unload/.test(window.event?.type ?? "");
  const only_asks = (method === "POST" && isGraphQlQuery(body)) || undefined;
  return {
    id: newId(),
    kind: "script",
    method,
    url,
    trigger,
    only_asks,
    digest: digestOf(body),
    canWait: !isLeaving,
  };
}

function digestOf(body: unknown): number | undefined {
  const isKnown =
    typeof body === "string" || body instanceof URLSearchParams || body === undefined || body === null;
  const text = body instanceof FormData ? String([...body]) : isKnown ? String(body) : undefined;
  if (text === undefined || text.length > MAX_CHARS) return undefined;
  let digest = 0;
  for (let at = 0; at < text.length; at++) digest = (Math.imul(digest, 31) + text.charCodeAt(at)) | 0;
  return digest;
}

function summarizeBody(text: string, body: unknown): Pick<ResponseSummary, "content" | "shape"> {
  if (text.length > MAX_CHARS) return {};
  const data = parseJson(text);
  if (data !== undefined) return { content: "json", shape: shapeOfResponse(data, body) };
  if (text.match(/<input[^>]+type=["']?password/gi)?.length === 1) return { content: "login" };
  return /^\s*<(?!\?xml)/.test(text) ? { content: "html" } : { shape: shapeOfResponse(text.trim(), body) };
}
