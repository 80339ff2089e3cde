// Generated from the OpenAPI schema by `make protocol`. Do not edit.

export type Api =
  | Batch
  | BatchDetail
  | BatchReceipt
  | Me
  | PatchedBatchChoicesRequest
  | Procedure
  | RecordedEvent
  | Recording
  | RowVerdictRequest
  | Site
  | Task;

export interface Batch {
  id: string;
  title: string;
  name: string;
  status: string;
  reason: string;
  counts: {
    [k: string]: number;
  };
}
export interface BatchDetail {
  id: string;
  procedure: string;
  title: string;
  name: string;
  user: string;
  origin: string;
  status: string;
  reason: string;
  counts: {
    [k: string]: number;
  };
  created_at: string;
  header: string[];
  notes: string[];
  columns: {
    [k: string]: number;
  };
  inputs: Need[];
  sample: BatchRow[];
  open_row: OpenRow | null;
  unused_columns: string[];
  if_empty: {
    [k: string]: string;
  };
  skips_stuck_rows: boolean;
  runs_repeats: boolean;
}
export interface Need {
  key: string;
  name: string;
  kind: string;
  default: string | null;
  is_required: boolean;
}
export interface BatchRow {
  number: number;
  cells: string[];
  summary: string;
  status: string;
  reason: string;
  role: string | null;
  execution: string | null;
  ended_at: string | null;
}
export interface OpenRow {
  number: number;
  execution: string;
  start_url: string | null;
}
export interface BatchReceipt {
  summaries: {
    [k: string]: string;
  };
}
export interface Me {
  id: string;
  email: string;
  team: string;
  language: string;
}
export interface PatchedBatchChoicesRequest {
  columns?: {
    [k: string]: number;
  };
  if_empty?: {
    [k: string]: "default";
  };
  skips_stuck_rows?: boolean;
  runs_repeats?: boolean;
}
export interface Procedure {
  id: string;
  title: string;
  site: string | null;
}
export interface RecordedEvent {
  summary: string;
}
export interface Recording {
  id: string;
}
export interface RowVerdictRequest {
  verdict: "skip" | "done" | "again";
}
export interface Site {
  /**
   * @maxItems 100
   */
  origins: string[];
  capture: "standard" | "labels_only" | "never";
  mask_contacts: boolean;
  masked_selectors: {
    [k: string]: unknown;
  };
}
export interface Task {
  draft: string | null;
}
