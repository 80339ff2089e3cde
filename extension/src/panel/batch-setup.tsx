/** Setting up a batch: choosing its file and columns, or reopening an unfinished one. */

import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { BatchChoices, BatchInput, BatchView, ListedBatch } from "../shared/batches";
import { dataUrlOf } from "../shared/encoding";
import { series, t, tn, withElements } from "../shared/i18n";
import { errorMessage } from "../shared/messages";
import { ask, ErrorContext, RequestButton, useRequest } from "./components";

// The server has a lower limit and a message for it, but a file of this size would not reach the server.
const MAX_FILE_BYTES = 20 * 1024 * 1024;
const kind = "batch";

export function ForEachRow({ procedure, title, tab }: { procedure: string; title: string; tab?: number }) {
  const [picker, setError, [isBusy, send]] = [
    useRef<HTMLInputElement>(null),
    useContext(ErrorContext),
    useRequest(),
  ];
  const upload = async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    try {
      if (file)
        await send({ kind, does: "create", procedure, tab, name: file.name, content: await base64Of(file) });
    } catch (error) {
      setError(errorMessage(error));
    }
    // Reset the input, so that the same file can be chosen again once it is corrected.
    input.value = "";
  };
  return (
    <>
      <button
        type="button"
        disabled={isBusy}
        aria-label={t("For each row: {title}", { title })}
        onClick={() => picker.current?.click()}
      >
        {t("For each row…")}
      </button>
      <input
        ref={picker}
        type="file"
        accept=".csv,.tsv,.txt,.xlsx,.xlsm"
        hidden
        onChange={(event) => upload(event.currentTarget)}
      />
    </>
  );
}

async function base64Of(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new Error(t("“{name}” is too large. Split it.", { name: file.name }));
  return (await dataUrlOf(file)).split(",")[1] ?? "";
}

export function BatchChoicesForm({ view: stored }: { view: BatchView }) {
  // A batch that an earlier version left open lacks these until it is fetched again.
  const view = { ...stored, if_empty: stored.if_empty ?? {}, unused_columns: stored.unused_columns ?? [] };
  const [isBusy, send] = useRequest();
  const choose = (choices: Partial<BatchChoices>) => send({ kind, does: "choose", choices });
  const assign = ({ key }: BatchInput, at: number | undefined, usesDefault: boolean) => {
    const [{ [key]: _at, ...columns }, { [key]: _choice, ...if_empty }] = [view.columns, view.if_empty];
    if (at !== undefined) columns[key] = at;
    if (usesDefault) if_empty[key] = "default";
    return choose({ columns, if_empty });
  };
  const checkbox = (name: "skips_stuck_rows" | "runs_repeats", label: string) => (
    <div class="field checkbox">
      <input
        id={name}
        type="checkbox"
        defaultChecked={view[name]}
        onChange={(event) => choose({ [name]: event.currentTarget.checked })}
      />
      <label for={name}>{label}</label>
    </div>
  );
  return (
    <div class="stack choices" aria-busy={isBusy}>
      {view.inputs.map((input) =>
        input.kind === "text" ? (
          <Column
            key={input.key}
            input={input}
            view={view}
            onChoose={(...choice) => assign(input, ...choice)}
          />
        ) : (
          <small key={input.key}>
            {t("You give “{name}” to the app yourself, for each row.", { name: input.name })}
          </small>
        ),
      )}
      {view.unused_columns.length > 0 && <UnusedColumns names={view.unused_columns} />}
      {checkbox("skips_stuck_rows", t("Skip a row that gets stuck, and continue"))}
      {checkbox("runs_repeats", t("Also run rows that repeat an earlier one"))}
    </div>
  );
}

function UnusedColumns({ names }: { names: string[] }) {
  const text = tn(
    "This column is not used: {columns}",
    "These columns are not used: {columns}",
    names.length,
  );
  const columns = <bdi>{series(names.map((name) => t("“{name}”", { name })))}</bdi>;
  return <p class="callout">{withElements(text, { columns })}</p>;
}

function Column({
  input,
  view,
  onChoose,
}: {
  input: BatchInput;
  view: BatchView;
  onChoose(at: number | undefined, usesDefault: boolean): void;
}) {
  const [id, chosen] = [`column-${input.key}`, view.columns[input.key]];
  const usesDefault = input.key in view.if_empty;
  // An unused column may be meant for this input, so the default then has to be chosen explicitly.
  const needsChoice = input.default
    ? !usesDefault && view.status === "draft" && view.unused_columns.length > 0
    : input.is_required;
  const pick = (value: string) =>
    onChoose(/^\d+$/.test(value) ? Number(value) : undefined, value === "default");
  const records = view.sample.filter(({ role }) => !role);
  // The sample lists rows that are left out, but maybe not all of them.
  const hasEmptyCell =
    records.some(({ cells }) => chosen !== undefined && !cells[chosen]) ||
    view.counts.invalid > view.sample.filter(({ status }) => status === "invalid").length;
  const examples = chosen === undefined ? [] : records.map(({ cells }) => cells[chosen]).filter(Boolean);
  return (
    <div class="field">
      <label for={id} dir="auto">
        {input.name}
      </label>
      <select id={id} onChange={(event) => pick(event.currentTarget.value)}>
        {(needsChoice || !input.default) && (
          <option value="">{needsChoice ? t("Choose a column") : t("Leave it out")}</option>
        )}
        {input.default && (
          <option value="default" selected={chosen === undefined && !needsChoice}>
            {t("Always “{value}”", { value: input.default })}
          </option>
        )}
        {view.header.map((name, at) => (
          <option key={at} value={at} selected={at === chosen}>
            {name}
          </option>
        ))}
      </select>
      {examples.length > 0 && (
        <small class="examples" dir="auto">
          {series(examples.slice(0, 3).map(String))}
        </small>
      )}
      {input.default && chosen !== undefined && (usesDefault || hasEmptyCell) && (
        <select
          aria-label={t("Where “{name}” is empty", { name: input.name })}
          onChange={(event) => onChoose(chosen, event.currentTarget.value === "default")}
        >
          <option value="" selected={!usesDefault}>
            {t("Where empty, leave the row out")}
          </option>
          <option value="default" selected={usesDefault}>
            {t("Where empty, enter “{value}”", { value: input.default })}
          </option>
        </select>
      )}
    </div>
  );
}

export function UnfinishedBatches() {
  const [all, setAll] = useState<ListedBatch[]>([]);
  useEffect(() => void ask<ListedBatch[]>({ kind, does: "list" }).then(setAll, () => undefined), []);
  const open = all.filter(({ status, counts }) => status !== "finished" || counts.unsure > 0);
  if (open.length === 0) return null;
  return (
    <section class="stack listing" aria-label={t("Unfinished batches")}>
      <h2>{t("Unfinished batches")}</h2>
      <ul class="rows card">
        {open.map(({ id, name, title }) => (
          <li key={id}>
            <div>
              <b dir="auto">{name}</b>
              <small dir="auto">{title}</small>
            </div>
            <RequestButton request={{ kind, does: "open", id }} label={t("Open {name}", { name })}>
              {t("Open")}
            </RequestButton>
          </li>
        ))}
      </ul>
    </section>
  );
}
