/** Uploads the effects of a recording's events. */
import { withTimeout } from "../../shared/timing";
import { inEventOrder } from "../base/event-order";
import { state } from "../base/store";
import { isPending, requestsByCause, takeChangedEffects } from "../tabs/effects/request-log";
import { waitForResponses } from "../tabs/effects/responses";
import { addToOutbox } from "./outbox";

// Most events' effects are complete by then, and go in one upload.
const UPLOAD_DELAY_MS = 1000;
// A page may still send a request for an action that is this recent.
const DEFERRED_REQUEST_MS = 1500;
// Finalizing waits this long for the response to the last action.
const LAST_RESPONSE_MS = 30_000;
let uploadTimer: number | undefined;

/** Wait for the responses to the recording's last action, then put all effects in the outbox. */
export async function flushEffects(): Promise<void> {
  const last = () => [...requestsByCause().values()].at(-1) ?? [];
  const [cause] = [...requestsByCause().keys()].slice(-1);
  const isRecent = cause !== undefined && Date.now() < cause.lastAt + DEFERRED_REQUEST_MS;
  if (isRecent || last().some(isPending))
    await withTimeout(LAST_RESPONSE_MS, waitForResponses(last, { may_write: isRecent }));
  await inEventOrder(uploadEffects);
}

async function uploadEffects(): Promise<void> {
  clearTimeout(uploadTimer);
  uploadTimer = undefined;
  const session = state.recording?.session;
  const effects = session ? takeChangedEffects((ids) => ids.slice(-1)) : {};
  if (session && Object.keys(effects).length > 0)
    await addToOutbox({ session, kind: "effects", body: { effects } });
}

export function scheduleEffectsUpload(): void {
  if (state.recording) uploadTimer ??= setTimeout(() => inEventOrder(uploadEffects), UPLOAD_DELAY_MS);
}
