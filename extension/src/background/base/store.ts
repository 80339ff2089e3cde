/**
 * Stores all that must outlive the service worker in IndexedDB, which pages and content scripts cannot read.
 *
 * Every key in `State` and in the queues is part of the stored format, so old names such as `errand` stay.
 */

import { type DBSchema, openDB } from "idb";
import type { Site } from "../../shared/api";
import type { OpenBatch } from "../../shared/batches";
import { newId } from "../../shared/encoding";
import type { InAppEdit, ListedStep, Offer, PinDraft } from "../../shared/messages";
import type {
  BlurUpload,
  ChooseControl,
  DescribeControl,
  EffectsUpload,
  Event,
  EventUpload,
  Help,
  PointAtControl,
  PressButton,
  Remark,
  ReportAction,
  ReportEffects,
  ReportHeld,
  ReportResult,
  ReportScreen,
  ResultUpload,
  RunView,
  ScreenUpload,
} from "../../shared/protocol";
import { setLanguage } from "./language";

/** The version of the stored format. Raising it needs a step in `upgrade`. */
const SCHEMA_VERSION = 1;

export interface Account {
  origin: string;
  token: string;
  member: string;
  email: string;
  team: string;
  /** The language that the person reads in. */
  language?: string;
  /** Whether the headless runner drives this browser. It compares sentences, so they are all in English. */
  isRunner?: boolean;
}

/** A site's privacy rules. The OpenAPI schema gives `masked_selectors` no type. */
export type SiteRules = Omit<Site, "masked_selectors"> & { masked_selectors: string[] };

export interface State {
  client: string;
  /** A portal that the person named in the panel. */
  chosenServer?: string;
  /** A portal that an administrator's policy names. */
  managedServer?: string;
  account?: Account;
  sites?: SiteRules[];
  recording?: {
    session: string;
    paused?: boolean;
    picking?: boolean;
    /** For each origin, the selectors of what the person has blurred. */
    blurred?: Record<string, string[]>;
    /** The tab that the person is working in. */
    tab?: number;
    /** The URL of the last screen or navigation. */
    url?: string;
    /** Recently typed values by event id, which are searched for on result pages. */
    typed?: Record<string, string>;
  };
  /** The server's recording id for each session that is still being uploaded. */
  recordings: Record<string, string>;
  /** The id of the last recording that was finalized. */
  finished?: string;
  /** The in-app edit, until its recording ends. */
  errand?: InAppEdit;
  /** The portal's page that is waiting for the last recording. */
  back?: string;
  run?: { view: RunView; tab?: number };
  batch?: OpenBatch;
  /** The ids of the last acts. An id is stored before its act is performed, so that no act runs twice. */
  begun?: string[];
  /** An origin that the command line substitutes for a site's own. It gets that site's privacy rules. */
  standIn?: { origin: string; of: string[] };
  /** The ids of the sites on which the person has turned suggestions on. */
  noticed?: string[];
  /** The person's last events on those sites. */
  trail?: Event[];
  /** Snoozed offers: for each procedure, the time before which it is not offered. */
  silenced?: Record<string, number>;
  /** The current offer. It has no tab while it does not match what the person is doing. */
  offer?: Offer & { tab?: number; url: string };
  pinning?: { tab: number; draft: PinDraft };
}

type Upload =
  | { kind: "event"; body: EventUpload }
  | { kind: "screen"; body: Pick<ScreenUpload, "screen" | "provenance"> }
  | { kind: "effects"; body: EffectsUpload }
  | { kind: "result"; body: ResultUpload }
  | { kind: "blur"; body: BlurUpload }
  | { kind: "finalize" };
export type OutboxItem = Upload & { session: string };
export type Report =
  | ReportScreen
  | ReportAction
  | ReportResult
  | ReportEffects
  | ReportHeld
  | PressButton
  | ChooseControl
  | PointAtControl
  | DescribeControl
  | Remark;

interface Schema extends DBSchema {
  state: { key: "state"; value: State };
  /** Stored apart from the state, since it is large and seldom changes. */
  help: { key: "help"; value: Help };
  /** An item's key is its `seq` on the wire. */
  outbox: { key: number; value: OutboxItem; indexes: { kind: string } };
  steps: { key: number; value: ListedStep; indexes: { id: string } };
  reports: { key: number; value: Report };
}

export const database = openDB<Schema>("stepmark", SCHEMA_VERSION, {
  upgrade(db) {
    db.createObjectStore("state");
    db.createObjectStore("help");
    db.createObjectStore("outbox", { autoIncrement: true }).createIndex("kind", "kind");
    db.createObjectStore("steps").createIndex("id", "id");
    db.createObjectStore("reports", { autoIncrement: true });
  },
});

/** The stored state, valid once `loaded` has resolved. Change it only with `save`. */
export const state: Readonly<State> = { client: newId(), recordings: {} };

/** The stored pins and procedures. Change them only with `saveHelp`. */
export const help: Readonly<Help> = { sites: [], can_pin: false };

/** The reports that the server has not acknowledged, in order. */
export const pendingReports: { report: Report; key: number | Promise<number> }[] = [];

export const loaded: Promise<void> = database.then(async (db) => {
  Object.assign(state, await db.get("state", "state"));
  Object.assign(help, await db.get("help", "help"));
  await setLanguage(state.account?.language);
  for await (const { key, value } of db.transaction("reports").store)
    pendingReports.push({ report: value, key });
});

export async function save(changes: Partial<State>): Promise<void> {
  Object.assign(state, changes);
  await (await database).put("state", state, "state");
}

export async function saveHelp(latest: Help): Promise<void> {
  Object.assign(help, latest);
  await (await database).put("help", help, "help");
}
