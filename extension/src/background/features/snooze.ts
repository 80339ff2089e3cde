/** Remembers which procedures are not to be offered, and until when. */
import { broadcastStatus } from "../base/status";
import { save, state } from "../base/store";

export const FOREVER = Number.MAX_SAFE_INTEGER;
// A procedure is offered once in a working day.
const SNOOZE_MS = 12 * 3600_000;

export function snoozeOffers(procedure: string, until = Date.now() + SNOOZE_MS): Promise<void> {
  const kept = Object.entries(state.silenced ?? {}).filter(([, time]) => time > Date.now());
  return save({
    silenced: { ...Object.fromEntries(kept), [procedure]: Math.max(until, state.silenced?.[procedure] ?? 0) },
  });
}

export async function clearSnoozes(): Promise<void> {
  await save({ silenced: undefined, offer: undefined });
  broadcastStatus();
}
