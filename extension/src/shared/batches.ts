/** A batch as the REST API gives it, and what the panel asks about one. */

export type RowStatus =
  "waiting" | "running" | "done" | "confirmed" | "unsure" | "refused" | "skipped" | "invalid";

export interface BatchRow {
  number: number;
  cells: string[];
  summary: string;
  status: RowStatus;
  reason: string;
  /** What it seems to be, if that is no record. */
  role: "unit" | "total" | null;
}

export interface BatchInput {
  key: string;
  name: string;
  kind: string;
  default: string | null;
  is_required: boolean;
}

export interface ListedBatch {
  id: string;
  title: string;
  name: string;
  status: "draft" | "running" | "paused" | "stopped" | "finished";
  reason: string;
  counts: Record<RowStatus, number>;
}

export interface BatchChoices {
  columns: Record<string, number>;
  /** The inputs whose default the person has chosen, for an empty cell or for lack of a column. */
  if_empty: Record<string, "default">;
  skips_stuck_rows: boolean;
  runs_repeats: boolean;
}

export interface BatchView extends ListedBatch, BatchChoices {
  header: string[];
  unused_columns: string[];
  notes: string[];
  inputs: BatchInput[];
  sample: BatchRow[];
  open_row: { number: number; execution: string; start_url: string | null } | null;
}

/** The one that the panel has open. */
export interface OpenBatch {
  view: BatchView;
  /** Its page in the portal. */
  page: string;
  /** This browser takes up one row after another. */
  isGoing?: boolean;
  /** The run of the last row that it took up. */
  execution?: string;
}

export type BatchRequest = { kind: "batch" } & (
  | { does: "list" | "refresh" | "start" | "pause" | "stop" | "close" | "discard" }
  | { does: "create"; procedure: string; name: string; content: string; tab?: number }
  | { does: "open"; id: string }
  | { does: "choose"; choices: Partial<BatchChoices> }
  | { does: "approve"; approval: string }
  | { does: "settle"; row: number; verdict: "skip" | "done" | "again" }
);
