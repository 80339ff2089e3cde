/**
 * The messages between the page-world script and the content script, sent as events on `window`.
 *
 * The page-world script of an older version can outlive an update, so their names and fields stay as they are.
 */
import type { Effect, NativeDialog } from "./protocol";

/** Code that runs longer than this after its input or load counts as running by itself. */
export const MAX_TRIGGER_AGE_MS = 5000;

/** What triggered a request, as far as the page can tell. */
export interface Trigger {
  kind?: "input" | "leaving" | "load" | "timer";
  /** When the trigger happened, in milliseconds since 1970. */
  at: number;
}

export interface OutgoingRequest extends Pick<Effect, "kind" | "method" | "only_asks"> {
  id: string;
  url: string;
  trigger: Trigger;
  /** A hash of the body, to detect a repeated request. It stays in the browser. */
  digest?: number;
  /** The page cannot read the response, or does not wait for it. */
  isOneWay?: boolean;
  /** The request can be held back and sent later. */
  canWait?: boolean;
}

export interface ResponseSummary extends Pick<Effect, "status" | "content" | "shape"> {
  id: string;
  /** The final URL, after a redirect. */
  redirect?: string;
}

interface WorldMessages {
  /** Cancelling this makes the request wait for its `verdict`. */
  sending: OutgoingRequest;
  answered: ResponseSummary;
  verdict: { id: string; isSent: boolean };
  /** Cancelling this keeps the dialog shut, and answers it with the `dialog-answer` given meanwhile. */
  "dialog-opens": Omit<NativeDialog, "accepted">;
  /** Whether to accept, or the text to accept a prompt with. */
  "dialog-answer": boolean | string;
  "dialog-closed": NativeDialog;
  /** Whether the page's functions are to be wrapped. */
  watch: boolean;
}

/** Send a message as JSON, since only text crosses worlds. Returns whether a listener cancelled it. */
export function postAcrossWorlds<K extends keyof WorldMessages>(name: K, message: WorldMessages[K]): boolean {
  const detail = JSON.stringify(message);
  return !dispatchEvent(new CustomEvent(`stepmark:${name}`, { detail, cancelable: true }));
}

/** Listen for a message. The listener cancels it by returning true. */
export function listenAcrossWorlds<K extends keyof WorldMessages>(
  name: K,
  listener: (message: WorldMessages[K]) => unknown,
  signal?: AbortSignal,
): void {
  const handler = (event: Event) => {
    if (listener(JSON.parse((event as CustomEvent<string>).detail)) === true) event.preventDefault();
  };
  addEventListener(`stepmark:${name}`, handler, { signal });
}

export const isUnsafe = ({ method = "GET", only_asks }: Pick<Effect, "method" | "only_asks">): boolean =>
  !(/^(GET|HEAD|OPTIONS)$/.test(method) || only_asks);
