/** The editor for a template's outputs. They are saved in the hidden field `outputs` of the form around it. */

import type { Editor } from "@tiptap/core";
import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { notify } from "../notices";
import { ToolButton } from "../rich-text/buttons";
import { EMPTY, type TextDocument } from "../rich-text/documents";
import { insertReference, noChipInCode } from "../rich-text/schema";
import { TextEditor } from "../rich-text/text-editor";
import { Languages } from "./languages";
import { type Output, OutputCard, type Preview } from "./output";
import { fetchPreview, validateBeforeSubmit } from "./saving";
import { type TemplateValue, ValuePicker } from "./value-picker";

interface PreviewResponse {
  data: TemplateValue[];
  runs: { id: string; label: string }[];
  texts?: Preview[];
  problem?: string;
  field?: string;
}

interface InitialData extends PreviewResponse {
  preview: string;
  isSaved: boolean;
  languages: Record<string, string>;
  uses: Record<string, string[]>;
}

type Row = Output & { id: number };

const PREVIEW_MS = 250;
let lastId = 0;

function Workbench({ form, bench: initial }: { form: HTMLFormElement; bench: InitialData }) {
  const fieldNamed = (name: string) => form.elements.namedItem(name) as HTMLInputElement | null;
  const [rows, setRows] = useState(() => rowsIn(fieldNamed("outputs")?.value ?? "[]", initial.isSaved));
  const [preview, setPreview] = useState<PreviewResponse & { ids?: number[] }>(initial);
  const [fields, setFields] = useState("");
  /** The language that each row shows, by its id. */
  const [shown, setShown] = useState<Record<number, string>>({});
  /** The editors by row id, and the row that was used last, which receives a chosen value. */
  const [editors, used] = [useRef(new Map<number, Editor>()).current, useRef(rows[0]?.id)];

  useLayoutEffect(() => {
    const stored = fieldNamed("outputs");
    if (stored) stored.value = JSON.stringify(rows.map(({ id: _, ...output }) => output));
  }, [rows]);
  useEffect(() => {
    form.addEventListener("input", () =>
      setFields(["name", "procedure", "run"].map((name) => fieldNamed(name)?.value).join()),
    );
    validateBeforeSubmit(form, initial.preview);
  }, []);
  useEffect(() => {
    const controller = new AbortController();
    const ask = () =>
      fetchPreview<PreviewResponse>(form, initial.preview, controller.signal).then(
        (fresh) => setPreview({ ...fresh, ids: rows.map(({ id }) => id) }),
        ({ message }) =>
          controller.signal.aborted || setPreview((last) => ({ ...last, field: "", problem: message })),
      );
    const timer = setTimeout(ask, PREVIEW_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [rows, fields]);

  const change = (id: number, changes: Partial<Output>) =>
    setRows((all) => all.map((row) => (row.id === id ? { ...row, ...changes } : row)));
  const languageOf = ({ id }: Row) => shown[id] ?? "";
  const show = ({ id }: Row, language: string) => setShown({ ...shown, [id]: language });
  const write = ({ id }: Row, language: string, document?: TextDocument) =>
    setRows((all) => all.map((row) => (row.id === id ? withDocument(row, language, document) : row)));
  const previewOf = (row: Row) => {
    const own = preview.texts?.[preview.ids?.indexOf(row.id) ?? -1];
    return own?.translations?.[languageOf(row)] ?? own;
  };
  const move = (row: Row, to: number) => setRows(rows.filter((each) => each !== row).toSpliced(to, 0, row));
  const usesOf = ({ was }: Row) => (was && Object.hasOwn(initial.uses, was) && initial.uses[was]) || [];
  const remove = (row: Row) =>
    confirm(
      [
        t("Remove “{label}”?", { label: row.label }),
        ...usesOf(row).map((use) => t("{use} refers to it.", { use })),
      ].join("\n"),
    ) && setRows(rows.filter((each) => each !== row));
  const choose = (path: string) => {
    const editor = editors.get((rows.find(({ id }) => id === used.current) ?? rows[0])?.id ?? 0);
    if (editor && !insertReference(editor, path)) notify(noChipInCode(), "failure");
  };
  const add = (row: Row, at: number) => {
    used.current = row.id;
    setRows(rows.toSpliced(at, 0, row));
  };
  const labelOf = (path: string) =>
    preview.data.find((each) => [path, `vars.${path}`].includes(each.path))?.label;
  const faulty = rows[Number(preview.field?.match(/^outputs\[(\d+)\]/)?.[1])];
  return (
    <>
      <div class="stack">
        {preview.problem && (
          <p class="callout bad" role="alert">
            {faulty?.label
              ? t("“{label}”: {problem}", { label: faulty.label, problem: preview.problem })
              : preview.problem}
          </p>
        )}
        {rows.map((row, at) => (
          <OutputCard
            key={row.id}
            output={row}
            preview={previewOf(row)}
            prefix={`vars.${fieldNamed("step") ? fieldNamed("name")?.value : "NAME"}.`}
            uses={usesOf(row)}
            onChange={(changes) => change(row.id, changes)}
            onFocus={() => {
              used.current = row.id;
            }}
            tools={
              <>
                <ToolButton
                  icon="arrow-up"
                  label={t("Move up")}
                  isDisabled={at === 0}
                  onClick={() => move(row, at - 1)}
                />
                <ToolButton
                  icon="arrow-down"
                  label={t("Move down")}
                  isDisabled={at === rows.length - 1}
                  onClick={() => move(row, at + 1)}
                />
                <ToolButton
                  icon="copy"
                  label={t("Duplicate")}
                  onClick={() => add(newRow(t("{label} copy", { label: row.label }), row), at + 1)}
                />
                <ToolButton
                  icon="trash-2"
                  label={t("Remove")}
                  isDisabled={rows.length === 1}
                  onClick={() => remove(row)}
                />
              </>
            }
          >
            <Languages
              names={initial.languages}
              translated={Object.keys(row.translations ?? {})}
              shown={languageOf(row)}
              onShow={(language) => show(row, language)}
              onAdd={(language) => {
                write(row, language, row.document);
                show(row, language);
              }}
              onRemove={() => {
                write(row, languageOf(row));
                show(row, "");
              }}
            />
            <TextEditor
              key={[languageOf(row), ...preview.data.map(({ path }) => path)].join()}
              document={row.translations?.[languageOf(row)] ?? row.document}
              attributes={languageOf(row) ? { lang: languageOf(row) } : undefined}
              label={row.label}
              labelOf={labelOf}
              onChange={(document) => write(row, languageOf(row), document)}
              onCreated={(editor) => editors.set(row.id, editor)}
            />
          </OutputCard>
        ))}
        <div class="actions">
          <button
            type="button"
            onClick={() =>
              add(newRow(t("Text {number}", { number: rows.length + 1 }), { document: EMPTY }), rows.length)
            }
          >
            {t("Add an output")}
          </button>
        </div>
      </div>
      <div class="card stack side">
        <label class="field">
          {t("Preview with")}
          <select name="run">
            <option value="">{t("Sample values")}</option>
            {preview.runs.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <ValuePicker data={preview.data} onChoose={choose} />
      </div>
    </>
  );
}

const newRow = (
  label: string,
  { document, translations }: Pick<Output, "document" | "translations">,
): Row => ({
  id: ++lastId,
  label,
  key: "",
  was: "",
  document,
  translations,
});

/** Set a row's document for a language, or with no document, remove that translation. */
function withDocument(row: Row, language: string, document?: TextDocument): Row {
  if (!language) return { ...row, document: document ?? row.document };
  const { [language]: _, ...others } = row.translations ?? {};
  return { ...row, translations: document ? { ...row.translations, [language]: document } : others };
}

/** Parse the form's outputs into rows. Until an output is first saved, its key follows its label. */
function rowsIn(json: string, isSaved: boolean): Row[] {
  return (JSON.parse(json) as Output[]).map((output) =>
    "was" in output
      ? { ...output, id: ++lastId }
      : isSaved
        ? { ...output, id: ++lastId, was: output.key }
        : newRow(output.label, output),
  );
}

const [root, form] = [
  document.getElementById("workbench"),
  document.querySelector<HTMLFormElement>("[data-composing]"),
];
const bench = JSON.parse(document.getElementById("bench")?.textContent ?? "{}");
if (root && form) render(<Workbench form={form} bench={bench} />, root);
