/** What the script in the page's own world and the content script say to each other, by events on `window`. */
import type { Effect, NativeDialog } from "./protocol";

/** What follows its input or load by longer than this runs by itself. */
export const MAX_TRIGGER_AGE_MS = 5000;

/** What set a request off, as far as the page can tell. */
export interface Trigger {
  kind?: "input" | "leaving" | "load" | "timer";
  /** When that was, in milliseconds since 1970. */
  at: number;
}

export interface OutgoingRequest extends Pick<Effect, "kind" | "method" | "only_asks"> {
  id: string;
  url: string;
  trigger: Trigger;
  /** Of its body. It stays in the browser, where it tells a repeated request. */
  digest?: number;
  /** The page cannot read the answer, or does not wait for it. */
  isOneWay?: boolean;
  /** It can be held back and sent later. */
  canWait?: boolean;
}

export interface ResponseSummary extends Pick<Effect, "status" | "content" | "shape"> {
  id: string;
  /** The address that answered, after a redirect. */
  redirect?: string;
}

interface WorldMessages {
  /** Cancelling this makes the request wait for its `verdict`. */
  sending: OutgoingRequest;
  answered: ResponseSummary;
  verdict: { id: string; isSent: boolean };
  /** Cancelling this keeps the dialog shut, and answers it with the `dialog-answer` given meanwhile. */
  "dialog-opens": Omit<NativeDialog, "accepted">;
  "dialog-answer": boolean;
  "dialog-closed": NativeDialog;
  /** Whether the page's functions are to be wrapped. */
  watch: boolean;
}

/** Returns whether a listener cancelled it. Only text passes from one world to the other. */
export function postAcrossWorlds<K extends keyof WorldMessages>(name: K, message: WorldMessages[K]): boolean {
  const detail = JSON.stringify(message);
  return !dispatchEvent(new CustomEvent(`stepmark:${name}`, { detail, cancelable: true }));
}

/** The listener cancels the message by returning true. */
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
