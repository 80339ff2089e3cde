/** What has been recorded and the server does not have yet. It is sent in order, and kept until acknowledged. */
import { Differences } from "../shared/differences";
import { newId } from "../shared/ids";
import type { EventUpload } from "../shared/protocol";
import { Pump } from "./pump";
import { api, ServerError } from "./server";
import { announce, noteProblem } from "./status";
import { database, type Parcel, save, state } from "./store";

/** Events whose screenshot is still being made. If the worker dies, they go without. */
const developing = new Map<number, Promise<unknown>>();

const differences = new Differences();

export const outbox = new Pump("outbox", sendNext, (problem) => noteProblem("outbox", problem));

/** Resolves once it is stored. `improved` may bring a better body, as with a screenshot. */
export async function post(parcel: Parcel, improved?: Promise<EventUpload | undefined>): Promise<void> {
  const db = await database;
  const event = parcel.kind === "event" ? parcel.body.event : undefined;
  const transaction = db.transaction(["outbox", "steps"], "readwrite", { durability: "strict" });
  const steps = transaction.objectStore("steps");
  // A page sends an action again if the worker died before it answered.
  if (event?.id && (await steps.index("id").count(event.id)) > 0) return;
  const seq = await transaction.objectStore("outbox").add(parcel);
  if (improved) {
    const storing = improved.then(
      async (body) => body && db.put("outbox", { ...parcel, kind: "event", body }, seq),
    );
    developing.set(
      seq,
      storing.catch(console.warn).finally(() => developing.delete(seq)),
    );
  }
  if (event?.id) {
    const place = (event.replaces && (await steps.index("id").getKey(event.replaces))) || seq;
    await steps.put({ id: event.id, text: event.target?.dom?.name ?? event.title ?? "", sent: false }, place);
  }
  await transaction.done;
  if (event) announce();
  void outbox.wake();
}

/** Forgets all that is unsent. */
export async function emptyOutbox(): Promise<void> {
  await Promise.all(developing.values());
  const db = await database;
  await Promise.all([db.clear("outbox"), db.clear("steps"), save({ recordings: {} })]);
  await outbox.wake();
}

async function sendNext(): Promise<boolean> {
  const db = await database;
  const [seq] = await db.getAllKeys("outbox", null, 1);
  if (seq === undefined) return false;
  await developing.get(seq);
  const parcel = await db.get("outbox", seq);
  if (!parcel) return true;
  try {
    await deliver(parcel, seq);
    await db.delete("outbox", seq);
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    await recover(parcel, seq, error);
  }
  if (parcel.kind === "event" || parcel.kind === "finalize") announce();
  return true;
}

async function deliver(parcel: Parcel, seq: number): Promise<void> {
  const { session } = parcel;
  const id = state.recordings[session] ?? (await openRecording(session, session));
  const order = { client: state.client, seq };
  if (parcel.kind === "screen") {
    const { body, sent } = differences.prepare(id, String(seq), parcel.body.screen);
    await api(`recordings/${id}/screens/`, { ...parcel.body, ...body, ...order });
    sent();
  } else if (parcel.kind === "event") {
    const body = { ...parcel.body, event: { ...parcel.body.event, ...order } };
    const { summary } = await api<{ summary: string }>(`recordings/${id}/events/`, body);
    const steps = (await database).transaction("steps", "readwrite").store;
    const step = await steps.index("id").openCursor(body.event.id ?? "");
    await step?.update({ ...step.value, text: summary, sent: true });
  } else if (parcel.kind === "effects") {
    await api(`recordings/${id}/effects/`, parcel.body);
  } else if (parcel.kind === "blur") {
    await api(`recordings/${id}/blurs/`, parcel.body);
  } else {
    await api(`recordings/${id}/finalize/`, { party: "browser" });
    const { [session]: _, ...recordings } = state.recordings;
    await save({ recordings, finished: id });
  }
}

/** A parcel that the server will never take must not hold up those behind it. */
async function recover(parcel: Parcel, seq: number, error: ServerError): Promise<void> {
  const db = await database;
  const isGone = error.status === 404 || error.status === 409;
  const isRefused = [400, 403, 413].includes(error.status);
  if (!state.recordings[parcel.session] || !(isGone || isRefused)) throw error;
  if (parcel.kind === "screen" && differences.forget()) return;
  if (parcel.kind !== "event" || parcel.body.event.type === "gap") {
    await db.delete("outbox", seq);
  } else if (isGone) {
    // It was finalized or deleted in the portal, so the rest becomes a recording of its own.
    await openRecording(parcel.session, newId());
  } else if (parcel.body.screenshot) {
    await db.put("outbox", { ...parcel, body: { ...parcel.body, screenshot: undefined } }, seq);
  } else {
    const { id, timestamp } = parcel.body.event;
    const value = `The server refused this step: ${error.message}`;
    await db.put("outbox", { ...parcel, body: { event: { type: "gap", id, timestamp, value } } }, seq);
  }
}

async function openRecording(session: string, name: string): Promise<string> {
  // One that is over by now has nothing to do with what the desktop client is recording.
  const party = state.recording?.session === session ? "browser" : undefined;
  const { id } = await api<{ id: string }>("recordings/", { session_id: name, party });
  await save({ recordings: { ...state.recordings, [session]: id } });
  return id;
}
