/** Sends a page's messages to the background, which may be restarting at any moment. */
import { askBackground, errorMessage, type PageMessage, RefusedError } from "../shared/messages";
import { sleep } from "../shared/timing";

const RETRY_MS = 200;
const ATTEMPTS = 25;

const { runtime } = chrome;
const inFlight = new Set<Promise<unknown>>();

/** Whether the extension still runs. A reload or removal leaves this script behind in the page. */
export const isAlive = (): boolean => Boolean(runtime.id);

/** Send a message at once, since the page may be about to unload, and retry until the background has it. */
export function send<T>(message: PageMessage): Promise<T | undefined> {
  const delivery = deliver<T>(message).finally(() => inFlight.delete(delivery));
  inFlight.add(delivery);
  return delivery;
}

/** Send a person's request without retrying. Returns the error message if it fails. */
export function sendOnce(message: PageMessage): Promise<string | undefined> {
  return askBackground({ from: "page", message }).then(() => undefined, errorMessage);
}

export const allDelivered = (): Promise<unknown> => Promise.all(inFlight);

async function deliver<T>(message: PageMessage): Promise<T | undefined> {
  for (let tries = 0; tries < ATTEMPTS && isAlive(); tries++) {
    try {
      return await askBackground<T>({ from: "page", message });
    } catch (error) {
      // A scan or snapshot is not retried, since the page will have changed by then.
      if (error instanceof RefusedError || message.kind === "scan" || message.kind === "snapshot") break;
      await sleep(RETRY_MS);
    }
  }
  return undefined;
}
