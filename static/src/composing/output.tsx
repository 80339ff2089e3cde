/** The card for one output: its label, key, document and preview. */

import type { ComponentChildren } from "preact";
import { copyNow } from "../../../extension/src/shared/clipboard";
import { t, withElements } from "../i18n";
import { notify } from "../notices";
import { Icon } from "../rich-text/buttons";
import type { TextDocument } from "../rich-text/documents";

export interface Output {
  label: string;
  /** Empty while the key is to be derived from the label. */
  key: string;
  /** The key under which the output was last saved. */
  was?: string;
  document: TextDocument;
  translations?: Record<string, TextDocument>;
}

export interface Preview {
  key: string;
  markdown?: string;
  html?: string;
  problem?: string;
  translations?: Record<string, Preview>;
}

interface CardProps {
  output: Output;
  preview?: Preview;
  /** What goes before the output's key in a path. */
  prefix: string;
  uses: string[];
  tools: ComponentChildren;
  children: ComponentChildren;
  onChange: (change: Partial<Output>) => void;
  onFocus: () => void;
}

export function OutputCard({ output, preview, prefix, uses, tools, children, onChange, onFocus }: CardProps) {
  const key = output.key || preview?.key || "";
  return (
    <section class="card stack" aria-label={output.label} onFocusIn={onFocus}>
      <div class="subheading">
        <input
          class="section"
          aria-label={t("Label")}
          required
          maxLength={200}
          dir="auto"
          value={output.label}
          onInput={({ currentTarget }) => onChange({ label: currentTarget.value })}
        />
        <div class="actions">{tools}</div>
      </div>
      {children}
      <div class="actions">
        <small>{withElements(t("Key {key}"), { key: <code>{key}</code> })}</small>
        <button
          type="button"
          class="quiet path"
          aria-label={t("Copy the path {path}", { path: prefix + key })}
          title={t("Copy the path")}
          onClick={() => copyNow({ "text/plain": prefix + key }) && notify(t("Copied the path."))}
        >
          <code>{prefix + key}</code>
          <Icon name="copy" />
        </button>
      </div>
      <details>
        <summary>{t("Change the key")}</summary>
        <div class="stack">
          <small>
            {uses.length
              ? t("These refer to it:")
              : t("No step refers to it. A program that renders it may.")}
          </small>
          {uses.length > 0 && (
            <ul class="uses">
              {uses.map((use) => (
                <li key={use}>{use}</li>
              ))}
            </ul>
          )}
          <div class="secret">
            <input
              aria-label={t("Key")}
              maxLength={64}
              value={output.key}
              placeholder={key}
              onInput={({ currentTarget }) => onChange({ key: currentTarget.value.trim() })}
            />
            <button type="button" onClick={() => onChange({ key: "" })}>
              {t("Make it from the label")}
            </button>
          </div>
        </div>
      </details>
      {preview?.problem && <p class="callout warn">{preview.problem}</p>}
      {preview?.html && (
        <figure class="preview stack" aria-label={t("Preview")}>
          <small>{t("Preview")}</small>
          {/* The server's parser lets no HTML through. */}
          <div class="prose" dir="auto" dangerouslySetInnerHTML={{ __html: preview.html }} />
          <details>
            <summary>{t("As Markdown")}</summary>
            <pre>{preview.markdown}</pre>
          </details>
        </figure>
      )}
    </section>
  );
}
