/** A batch as the extension keeps it, and the panel's requests about one. */
import type { Batch, BatchDetail, PatchedBatchChoicesRequest, RowVerdictRequest } from "./api";

/** The OpenAPI schema gives a row's status as a plain string. */
export type RowStatus =
  "waiting" | "running" | "done" | "confirmed" | "unsure" | "refused" | "skipped" | "invalid";

export type BatchRow = BatchDetail["sample"][number];
export type BatchInput = BatchDetail["inputs"][number];
export type BatchChoices = Required<PatchedBatchChoicesRequest>;
export type ListedBatch = Batch & { counts: Record<RowStatus, number> };
export type BatchView = ListedBatch & BatchChoices & Omit<BatchDetail, keyof (Batch & BatchChoices)>;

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
  | { does: "settle"; row: number; verdict: RowVerdictRequest["verdict"] }
);
