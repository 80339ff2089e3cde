/** All that must outlive the service worker. It is in IndexedDB, which pages and content scripts cannot read. */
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
  RunView,
  ScreenUpload,
} from "../../shared/protocol";

/** The version of the stored format. Raising it takes a step in `upgrade`. */
const SCHEMA_VERSION = 1;

export interface Account {
  origin: string;
  token: string;
  member: string;
  email: string;
  team: string;
}

/** The OpenAPI schema gives `masked_selectors` no type. */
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
    /** For each origin, selectors of what the person has pointed at. */
    blurred?: Record<string, string[]>;
    /** The tab that the person is working in. */
    tab?: number;
    /** Of the last screen or move. */
    url?: string;
    /** What has been typed lately, by its events' ids, for result pages to be searched for. */
    typed?: Record<string, string>;
  };
  /** For each session that is still being sent, the server's recording. */
  recordings: Record<string, string>;
  /** The id of the last recording that was finalized. */
  finished?: string;
  /** Until its recording ends. */
  errand?: InAppEdit;
  /** The portal's page that is waiting for the last recording. */
  back?: string;
  run?: { view: RunView; tab?: number };
  batch?: OpenBatch;
  /** The ids of the last acts. One is stored before it is performed, and is never performed again. */
  begun?: string[];
  /** An origin that a command has put in the place of a site's own, whose privacy rules it takes. */
  standIn?: { origin: string; of: string[] };
  /** The ids of the sites on which the person wants offers of help. */
  noticed?: string[];
  /** Their last actions there. */
  trail?: Event[];
  /** For each procedure, the time before which it is not offered. */
  silenced?: Record<string, number>;
  /** It has no tab while it does not fit what the person is doing. */
  offer?: Offer & { tab?: number; url: string };
  pinning?: { tab: number; draft: PinDraft };
}

type Upload =
  | { kind: "event"; body: EventUpload }
  | { kind: "screen"; body: Pick<ScreenUpload, "screen" | "provenance"> }
  | { kind: "effects"; body: EffectsUpload }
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
  /** Apart from the state, since it is large and seldom changes. */
  help: { key: "help"; value: Help };
  /** A parcel's key is its `seq`. */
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

/** Good once `loaded` has resolved. Change it only with `save`. */
export const state: Readonly<State> = { client: newId(), recordings: {} };

/** The same, with `saveHelp`. */
export const help: Readonly<Help> = { sites: [], can_pin: false };

/** The stored reports, in their order. */
export const pendingReports: { report: Report; key: number | Promise<number> }[] = [];

export const loaded: Promise<void> = database.then(async (db) => {
  Object.assign(state, await db.get("state", "state"));
  Object.assign(help, await db.get("help", "help"));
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
