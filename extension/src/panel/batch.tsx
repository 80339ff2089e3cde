/** Shows a batch: its progress, the current row and each row's result. */

import { useEffect } from "preact/hooks";
import type { BatchRow, ListedBatch, OpenBatch, RowStatus } from "../shared/batches";
import { series, t, tn } from "../shared/i18n";
import type { RunView } from "../shared/protocol";
import { BatchChoicesForm } from "./batch-setup";
import "./batch.css";
import { ask, RequestButton } from "./components";
import { Run } from "./run";

const results = (): Record<RowStatus, [words: string, look: string]> => ({
  done: [t("Done"), "good"],
  confirmed: [t("Done, not verified"), ""],
  unsure: [t("Check in the app"), "warn"],
  refused: [t("Refused by the app"), "bad"],
  skipped: [t("Skipped"), ""],
  invalid: [t("Left out"), "bad"],
  running: [t("Under way"), "live"],
  waiting: [t("Waiting"), ""],
});
const kind = "batch";

const totalOf = ({ counts }: ListedBatch): number => Object.values(counts).reduce((a, b) => a + b);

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
  const unlisted = total - view.sample.length;
  return (
    <>
      <section class="card stack" aria-label={t("Batch")}>
        <header>
          <h1 dir="auto">{view.title}</h1>
          <small>
            <bdi>{view.name}</bdi> · {tn("{count} row", "{count} rows", total)}
          </small>
        </header>
        {!isDraft && <progress aria-label={t("Rows ended")} max={total} value={total - left} />}
        {!isDraft && <p role="status">{progressSummary(batch)}</p>}
        {view.reason && <p class="callout warn">{view.reason}</p>}
        {isDraft && view.notes.map((note) => <small key={note}>{note}</small>)}
        {isDraft && <BatchChoicesForm view={view} />}
        {!(isDraft || isGoing || row) && view.status !== "running" && counts.waiting + counts.invalid > 0 && (
          <details>
            <summary>{t("Columns and choices")}</summary>
            <BatchChoicesForm view={view} />
          </details>
        )}
        {isDraft && counts.invalid > 0 && (
          <p class="callout warn">
            {tn(
              "{count} row will be left out. See why below.",
              "{count} rows will be left out. See why below.",
              counts.invalid,
            )}
          </p>
        )}
        <div class="actions leaving">
          {isGoing && <RequestButton request={{ kind, does: "pause" }}>{t("Pause")}</RequestButton>}
          {isGoing || run?.step ? (
            <RequestButton request={{ kind, does: "stop" }}>{t("Stop")}</RequestButton>
          ) : (
            <RequestButton request={{ kind, does: isDraft ? "discard" : "close" }}>
              {isDraft ? t("Cancel") : t("Close")}
            </RequestButton>
          )}
          {!isGoing && left > 0 && (
            <RequestButton request={{ kind, does: "start" }} className="primary">
              {isDraft ? tn("Start {count} row", "Start {count} rows", left) : t("Resume")}
            </RequestButton>
          )}
        </div>
      </section>
      {row && run?.step && (
        <Run view={run} row={row.number}>
          {approval && (
            <RequestButton request={{ kind, does: "approve", approval }}>
              {t("Yes, for all rows")}
            </RequestButton>
          )}
          {run.pilot?.status !== "working" && (
            <RequestButton
              request={{ kind, does: "settle", row: row.number, verdict: "skip" }}
              className="quiet"
            >
              {t("Skip this row")}
            </RequestButton>
          )}
        </Run>
      )}
      <ul class="rows card results" aria-label={t("Rows")}>
        {view.sample.map((each) => (
          <Row key={each.number} row={each} isDraft={isDraft} />
        ))}
      </ul>
      <small>
        {unlisted > 0 && `${tn("And {count} more.", "And {count} more.", unlisted)} `}
        <a href={page} target="_blank" rel="noreferrer">
          {isDraft ? t("See all rows") : t("See all results, or download them")}
        </a>
      </small>
    </>
  );
}

function progressSummary({ view, isGoing }: OpenBatch): string {
  const { done, confirmed, unsure, refused, skipped, invalid } = view.counts;
  const idle =
    view.status === "stopped" ? t("Stopped") : view.status === "finished" ? t("Finished") : t("Paused");
  const parts = [
    tn("{count} of {total} done", "{count} of {total} done", done + confirmed, { total: totalOf(view) }),
    unsure && tn("{count} to check", "{count} to check", unsure),
    refused && tn("{count} refused", "{count} refused", refused),
    skipped && tn("{count} skipped", "{count} skipped", skipped),
    invalid && tn("{count} left out", "{count} left out", invalid),
  ];
  const counts = series(parts.filter((part) => part !== 0));
  return t("{status}: {counts}.", { status: isGoing ? t("Under way") : idle, counts });
}

function Row({ row, isDraft }: { row: BatchRow; isDraft: boolean }) {
  const { number, summary, status, reason, role } = row;
  const [[words, className], about] = [
    results()[status as RowStatus],
    { kind, does: "settle", row: number } as const,
  ];
  return (
    <li aria-label={t("Row {number}", { number: String(number) })}>
      <small>{number}</small>
      <span dir="auto">{summary}</span>
      {!(isDraft && status === "waiting") && <span class={`badge ${className}`}>{words}</span>}
      {reason && <small class="beneath">{reason}</small>}
      {status === "invalid" && role && (
        <p class="actions beneath">
          <RequestButton request={{ ...about, verdict: "again" }}>{t("It is a record")}</RequestButton>
        </p>
      )}
      {(status === "unsure" || status === "refused" || status === "skipped") && (
        <p class="actions beneath">
          <RequestButton request={{ ...about, verdict: "done" }}>{t("It was done")}</RequestButton>
          <RequestButton request={{ ...about, verdict: status === "unsure" ? "skip" : "again" }}>
            {status === "unsure" ? t("It was not") : t("Run it again")}
          </RequestButton>
        </p>
      )}
    </li>
  );
}
