/** Shows a batch: its progress, the current row and each row's result. */
import { useEffect } from "preact/hooks";
import type { BatchRow, ListedBatch, OpenBatch, RowStatus } from "../shared/batches";
import type { RunView } from "../shared/protocol";
import { BatchChoicesForm } from "./batch-setup";
import "./batch.css";
import { ask, RequestButton } from "./components";
import { Run } from "./run";

const RESULTS: Record<RowStatus, [words: string, look: string]> = {
  done: ["Done", "good"],
  confirmed: ["Done, not verified", ""],
  unsure: ["Check in the app", "warn"],
  refused: ["Refused by the app", "bad"],
  skipped: ["Skipped", ""],
  invalid: ["Left out", "bad"],
  running: ["Under way", "live"],
  waiting: ["Waiting", ""],
};
const kind = "batch";

const totalOf = ({ counts }: ListedBatch): number => Object.values(counts).reduce((a, b) => a + b);
const rowCount = (count: number) => `${count.toLocaleString()} ${count === 1 ? "row" : "rows"}`;

export function Batch({ batch, run }: { batch: OpenBatch; run?: RunView }) {
  useEffect(() => {
    // Refresh on focus, since rows can be settled in the portal too.
    const refresh = () => void ask({ kind, does: "refresh" }).catch(() => undefined);
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, []);
  const { view, isGoing, page } = batch;
  const [{ counts, open_row: row }, total, isDraft] = [view, totalOf(view), view.status === "draft"];
  const [left, approval] = [counts.waiting + counts.running, run?.pilot?.approval?.id];
  return (
    <>
      <section class="card stack" aria-label="Batch">
        <header>
          <h1 dir="auto">{view.title}</h1>
          <small>
            <bdi>{view.name}</bdi> · {rowCount(total)}
          </small>
        </header>
        {!isDraft && <progress aria-label="Rows ended" max={total} value={total - left} />}
        {!isDraft && <p role="status">{progressSummary(batch)}</p>}
        {view.reason && <p class="callout warn">{view.reason}</p>}
        {isDraft && view.notes.map((note) => <small key={note}>{note}</small>)}
        {isDraft && <BatchChoicesForm view={view} />}
        {!(isDraft || isGoing || row) && view.status !== "running" && counts.waiting + counts.invalid > 0 && (
          <details>
            <summary>Columns and choices</summary>
            <BatchChoicesForm view={view} />
          </details>
        )}
        {isDraft && counts.invalid > 0 && (
          <p class="callout warn">{rowCount(counts.invalid)} will be left out. See why below.</p>
        )}
        <div class="actions leaving">
          {isGoing && <RequestButton request={{ kind, does: "pause" }}>Pause</RequestButton>}
          {isGoing || run?.step ? (
            <RequestButton request={{ kind, does: "stop" }}>Stop</RequestButton>
          ) : (
            <RequestButton request={{ kind, does: isDraft ? "discard" : "close" }}>
              {isDraft ? "Cancel" : "Close"}
            </RequestButton>
          )}
          {!isGoing && left > 0 && (
            <RequestButton request={{ kind, does: "start" }} className="primary">
              {isDraft ? `Start ${rowCount(left)}` : "Resume"}
            </RequestButton>
          )}
        </div>
      </section>
      {row && run?.step && (
        <Run view={run} row={row.number}>
          {approval && (
            <RequestButton request={{ kind, does: "approve", approval }}>Yes, for all rows</RequestButton>
          )}
          {run.pilot?.status !== "working" && (
            <RequestButton
              request={{ kind, does: "settle", row: row.number, verdict: "skip" }}
              className="quiet"
            >
              Skip this row
            </RequestButton>
          )}
        </Run>
      )}
      <ul class="rows card results" aria-label="Rows">
        {view.sample.map((each) => (
          <Row key={each.number} row={each} isDraft={isDraft} />
        ))}
      </ul>
      <small>
        {total > view.sample.length && `And ${(total - view.sample.length).toLocaleString()} more. `}
        <a href={page} target="_blank" rel="noreferrer">
          {isDraft ? "See all rows" : "See all results, or download them"}
        </a>
      </small>
    </>
  );
}

function progressSummary({ view, isGoing }: OpenBatch): string {
  const { done, confirmed, unsure, refused, skipped, invalid } = view.counts;
  const idle = view.status === "stopped" ? "Stopped" : view.status === "finished" ? "Finished" : "Paused";
  const parts = [
    `${done + confirmed} of ${totalOf(view)} done`,
    unsure && `${unsure} to check`,
    refused && `${refused} refused`,
    skipped && `${skipped} skipped`,
    invalid && `${invalid} left out`,
  ];
  return `${isGoing ? "Under way" : idle}: ${parts.filter(Boolean).join(", ")}.`;
}

function Row({ row, isDraft }: { row: BatchRow; isDraft: boolean }) {
  const { number, summary, status, reason, role } = row;
  const [[words, className], about] = [
    RESULTS[status as RowStatus],
    { kind, does: "settle", row: number } as const,
  ];
  return (
    <li aria-label={`Row ${number}`}>
      <small>{number}</small>
      <span dir="auto">{summary}</span>
      {!(isDraft && status === "waiting") && <span class={`badge ${className}`}>{words}</span>}
      {reason && <small class="beneath">{reason}</small>}
      {status === "invalid" && role && (
        <p class="actions beneath">
          <RequestButton request={{ ...about, verdict: "again" }}>It is a record</RequestButton>
        </p>
      )}
      {(status === "unsure" || status === "refused" || status === "skipped") && (
        <p class="actions beneath">
          <RequestButton request={{ ...about, verdict: "done" }}>It was done</RequestButton>
          <RequestButton request={{ ...about, verdict: status === "unsure" ? "skip" : "again" }}>
            {status === "unsure" ? "It was not" : "Run it again"}
          </RequestButton>
        </p>
      )}
    </li>
  );
}
