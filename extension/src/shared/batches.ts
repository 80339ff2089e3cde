/** A batch as the extension keeps it, and the panel's requests about one. */
import type { Batch, BatchDetail, PatchedBatchChoicesRequest, RowVerdictRequest } from "./api";

/** A row's status, which the OpenAPI schema gives only as a plain string. */
export type RowStatus =
  "waiting" | "running" | "done" | "confirmed" | "unsure" | "refused" | "skipped" | "invalid";

export type BatchRow = BatchDetail["sample"][number];
export type BatchInput = BatchDetail["inputs"][number];
export type BatchChoices = Required<PatchedBatchChoicesRequest>;
export type ListedBatch = Batch & { counts: Record<RowStatus, number> };
export type BatchView = ListedBatch & BatchChoices & Omit<BatchDetail, keyof (Batch & BatchChoices)>;

/** The batch that the panel has open. This shape is stored. */
export interface OpenBatch {
  view: BatchView;
  /** The batch's page in the portal. */
  page: string;
  /** This browser is running the batch's rows. */
  isGoing?: boolean;
  /** The execution of the last row that this browser started. */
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
