/** The line from a page to the background, which may be restarting at any moment. */
import { askBackground, causeOf, type PageMessage, Refusal } from "../shared/messages";
import { sleep } from "../shared/timing";

const RETRY_MS = 200;
const ATTEMPTS = 25;

const { runtime } = chrome;
const underway = new Set<Promise<unknown>>();

/** False once the extension has been reloaded or removed, which leaves this script behind. */
export const isAlive = (): boolean => Boolean(runtime.id);

/** Sends at once, since the page may be about to unload, and again until the background has it. */
export function send<T>(message: PageMessage): Promise<T | undefined> {
  const delivery = deliver<T>(message).finally(() => underway.delete(delivery));
  underway.add(delivery);
  return delivery;
}

/** For what a person has asked for. Answers with the cause if it fails. */
export function attempt(message: PageMessage): Promise<string | undefined> {
  return askBackground({ from: "page", message }).then(() => undefined, causeOf);
}

export const allDelivered = (): Promise<unknown> => Promise.all(underway);

async function deliver<T>(message: PageMessage): Promise<T | undefined> {
  for (let tries = 0; tries < ATTEMPTS && isAlive(); tries++) {
    try {
      return await askBackground<T>({ from: "page", message });
    } catch (error) {
      // A later scan or screenshot would be of another moment.
      if (error instanceof Refusal || message.kind === "scan" || message.kind === "moment") break;
      await sleep(RETRY_MS);
    }
  }
  return undefined;
}
