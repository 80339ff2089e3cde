/** All that must outlive the service worker. It is in IndexedDB, which pages and content scripts cannot read. */
import { type DBSchema, openDB } from "idb";
import { newId } from "../shared/ids";
import type { ListedStep } from "../shared/messages";
import type {
  ChooseControl,
  DescribeControl,
  EventUpload,
  PointAtControl,
  PressButton,
  ReportAction,
  ReportScreen,
  RunView,
  ScreenUpload,
} from "../shared/protocol";

/** The version of the stored format. Raising it takes a step in `upgrade`. */
const FORMAT = 1;

export interface Account {
  origin: string;
  token: string;
  member: string;
  email: string;
  team: string;
}

export interface Site {
  origins: string[];
  capture: "standard" | "labels_only" | "never";
  mask_contacts: boolean;
  masked_selectors: string[];
}

export interface State {
  client: string;
  /** A portal that the person named in the panel. */
  chosenServer?: string;
  account?: Account;
  sites?: Site[];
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
  };
  /** For each session that is still being sent, the server's recording. */
  recordings: Record<string, string>;
  /** The id of the last recording that was finalized. */
  finished?: string;
  run?: { view: RunView; tab?: number };
}

export type Upload =
  | { kind: "event"; body: EventUpload }
  | { kind: "screen"; body: Pick<ScreenUpload, "screen" | "provenance"> }
  | { kind: "finalize" };
export type Parcel = Upload & { session: string };
export type Report =
  ReportScreen | ReportAction | PressButton | ChooseControl | PointAtControl | DescribeControl;

interface Schema extends DBSchema {
  state: { key: "state"; value: State };
  /** A parcel's key is its `seq`. */
  outbox: { key: number; value: Parcel; indexes: { kind: string } };
  steps: { key: number; value: ListedStep; indexes: { id: string } };
  reports: { key: number; value: Report };
}

export const database = openDB<Schema>("stepmark", FORMAT, {
  upgrade(db) {
    db.createObjectStore("state");
    db.createObjectStore("outbox", { autoIncrement: true }).createIndex("kind", "kind");
    db.createObjectStore("steps").createIndex("id", "id");
    db.createObjectStore("reports", { autoIncrement: true });
  },
});

/** Good once `loaded` has resolved. Change it only with `save`. */
export const state: Readonly<State> = { client: newId(), recordings: {} };

export const loaded: Promise<void> = database.then(async (db) => {
  Object.assign(state, await db.get("state", "state"));
});

export async function save(changes: Partial<State>): Promise<void> {
  Object.assign(state, changes);
  await (await database).put("state", state, "state");
}
