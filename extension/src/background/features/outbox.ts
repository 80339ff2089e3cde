/** Uploads a recording's events and screens in order, and keeps each until the server acknowledges it. */

import type { BatchReceipt, RecordedEvent, Recording } from "../../shared/api";
import { newId } from "../../shared/encoding";
import type { EventUpload } from "../../shared/protocol";
import { ScreenDiffer } from "../../shared/screen-diff";
import { gapCause } from "../../shared/sentences";
import { api, ServerError } from "../base/rest";
import { RetryQueue } from "../base/retry-queue";
import { broadcastStatus, setProblem } from "../base/status";
import { database, type OutboxItem, save, state } from "../base/store";

/** Events whose screenshot is still being made. If the worker dies, they are sent without one. */
const pendingScreenshots = new Map<number, Promise<unknown>>();

const BATCH_ITEMS = 20;
// Small enough for a slow connection and for a proxy's usual limit.
const BATCH_CHARACTERS = 900_000;

const screenDiffer = new ScreenDiffer();
/** The last item of a batch that was refused. */
let singlyUntil = 0;

export const outbox = new RetryQueue("outbox", sendNext, (problem) => setProblem("outbox", problem));

/** Store an item for upload. `withScreenshot` may later replace its body with one that has a screenshot. */
export async function addToOutbox(
  item: OutboxItem,
  withScreenshot?: Promise<EventUpload | undefined>,
): Promise<void> {
  const db = await database;
  const event = item.kind === "event" ? item.body.event : undefined;
  const transaction = db.transaction(["outbox", "steps"], "readwrite", { durability: "strict" });
  const steps = transaction.objectStore("steps");
  // A page sends an action again if the worker died before it answered.
  if (event?.id && (await steps.index("id").count(event.id)) > 0) return;
  const seq = await transaction.objectStore("outbox").add(item);
  if (withScreenshot) {
    const storing = withScreenshot.then(
      async (body) => body && db.put("outbox", { ...item, kind: "event", body }, seq),
    );
    pendingScreenshots.set(
      seq,
      storing.catch(console.warn).finally(() => pendingScreenshots.delete(seq)),
    );
  }
  if (event?.id) {
    const place = (event.replaces && (await steps.index("id").getKey(event.replaces))) || seq;
    await steps.put({ id: event.id, text: event.target?.dom?.name ?? event.title ?? "", sent: false }, place);
  }
  await transaction.done;
  if (event) broadcastStatus();
  void outbox.wake();
}

/** Discard everything that has not been uploaded. */
export async function emptyOutbox(): Promise<void> {
  await Promise.all(pendingScreenshots.values());
  const db = await database;
  await Promise.all([db.clear("outbox"), db.clear("steps"), save({ recordings: {} })]);
  await outbox.wake();
}

async function sendNext(): Promise<boolean> {
  const db = await database;
  const [seq] = await db.getAllKeys("outbox", null, 1);
  if (seq === undefined) return false;
  await pendingScreenshots.get(seq);
  const item = await db.get("outbox", seq);
  if (!item || (await sendBatch(item.session))) return true;
  try {
    await deliver(item, seq);
    await db.delete("outbox", seq);
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    await handleRejection(item, seq, error);
  }
  if (item.kind === "event" || item.kind === "finalize") broadcastStatus();
  return true;
}

/** Send the next items in one request if several are waiting. Returns false if they must go one by one. */
async function sendBatch(session: string): Promise<boolean> {
  const id = state.recordings[session];
  const items = id ? await nextBatch(session) : [];
  const last = items.at(-1)?.seq;
  if (!id || last === undefined || items.length < 2) return false;
  const uploads = items.map(({ item, seq }) => {
    const { body, sent } = bodyOf(item, id, seq);
    sent?.();
    return body;
  });
  try {
    const { summaries } = await api<BatchReceipt>(`recordings/${id}/uploads/`, { uploads });
    for (const [event, summary] of Object.entries(summaries)) await markSent(event, summary);
  } catch (error) {
    screenDiffer.reset();
    if (!(error instanceof ServerError && [400, 403, 404, 409, 413].includes(error.status))) throw error;
    // Sending an item again is harmless, and shows which one was refused.
    singlyUntil = last;
    return false;
  }
  await (await database).delete("outbox", IDBKeyRange.upperBound(last));
  broadcastStatus();
  return true;
}

async function nextBatch(session: string): Promise<{ item: OutboxItem; seq: number }[]> {
  const [db, items] = [await database, [] as { item: OutboxItem; seq: number }[]];
  let characters = 0;
  for (const seq of await db.getAllKeys("outbox", null, BATCH_ITEMS)) {
    if (seq <= singlyUntil || pendingScreenshots.has(seq)) break;
    const item = await db.get("outbox", seq);
    if (item?.session !== session || !["event", "screen", "effects"].includes(item.kind)) break;
    characters += JSON.stringify(item).length;
    if (characters > BATCH_CHARACTERS) break;
    items.push({ item, seq });
  }
  return items;
}

/** Return what to send for an item. Call `sent` once later screens may build on it. */
function bodyOf(item: OutboxItem, recording: string, seq: number): { body?: object; sent?: () => void } {
  const order = { client: state.client, seq };
  if (item.kind === "event") return { body: { ...item.body, event: { ...item.body.event, ...order } } };
  if (item.kind !== "screen") return "body" in item ? { body: item.body } : {};
  const { body, sent } = screenDiffer.prepare(recording, String(seq), item.body.screen);
  return { body: { ...item.body, ...body, ...order }, sent };
}

async function markSent(event: string, summary: string): Promise<void> {
  const steps = (await database).transaction("steps", "readwrite").store;
  const step = await steps.index("id").openCursor(event);
  await step?.update({ ...step.value, text: summary, sent: true });
}

async function deliver(item: OutboxItem, seq: number): Promise<void> {
  const { session } = item;
  const id = state.recordings[session] ?? (await openRecording(session, session));
  const { body, sent } = bodyOf(item, id, seq);
  if (item.kind === "screen") {
    await api(`recordings/${id}/screens/`, body);
    sent?.();
  } else if (item.kind === "event") {
    const { summary } = await api<RecordedEvent>(`recordings/${id}/events/`, body);
    await markSent(item.body.event.id ?? "", summary);
  } else if (item.kind === "effects" || item.kind === "result") {
    await api(`recordings/${id}/${item.kind === "result" ? "result" : "effects"}/`, item.body);
  } else if (item.kind === "blur") {
    await api(`recordings/${id}/blurs/`, item.body);
  } else {
    await api(`recordings/${id}/finalize/`, { party: "browser" });
    const { [session]: _, ...recordings } = state.recordings;
    await save({ recordings, finished: id });
  }
}

/** Drop, shrink or redirect an item that the server rejects, so that it does not block those behind it. */
async function handleRejection(item: OutboxItem, seq: number, error: ServerError): Promise<void> {
  const db = await database;
  const isGone = error.status === 404 || error.status === 409;
  const isRefused = [400, 403, 413].includes(error.status);
  if (!state.recordings[item.session] || !(isGone || isRefused)) throw error;
  if (item.kind === "screen" && screenDiffer.reset()) return;
  if (item.kind !== "event" || item.body.event.type === "gap") {
    await db.delete("outbox", seq);
  } else if (isGone) {
    // The recording was finalized or deleted in the portal, so the rest becomes a new recording.
    await openRecording(item.session, newId());
  } else if (item.body.screenshot) {
    await db.put("outbox", { ...item, body: { ...item.body, screenshot: undefined } }, seq);
  } else {
    const { id, timestamp } = item.body.event;
    const cause = gapCause("The server refused this step: {problem}", { problem: error.message });
    await db.put("outbox", { ...item, body: { event: { type: "gap", id, timestamp, ...cause } } }, seq);
  }
}

async function openRecording(session: string, name: string): Promise<string> {
  // A session that has ended must not join what the desktop client is recording now.
  const party = state.recording?.session === session ? "browser" : undefined;
  const { id } = await api<Recording>("recordings/", { session_id: name, party });
  await save({ recordings: { ...state.recordings, [session]: id } });
  return id;
}
