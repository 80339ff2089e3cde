/** Shows a run's composed text, with buttons to copy it. */

import { useState } from "preact/hooks";
import { type CopyFormat, clipboardContentOf, copyNow } from "../shared/clipboard";
import { t } from "../shared/i18n";
import type { OutputView } from "../shared/protocol";

const copyFormats = (): Record<CopyFormat, [name: string, copied: string]> => ({
  markdown: [t("Markdown"), t("Copied as Markdown")],
  text: [t("Plain text"), t("Copied as Plain text")],
  html: [t("Rich text"), t("Copied as Rich text")],
});

export function Output({ output }: { output: OutputView }) {
  const [label, setLabel] = useState<string>();
  const copy = (format: CopyFormat) =>
    setLabel(
      copyNow(clipboardContentOf(output, format))
        ? copyFormats()[format][1]
        : t("The browser would not copy it."),
    );
  return (
    <section class="card stack output" aria-label={output.label}>
      <h2 dir="auto">{output.label}</h2>
      <p dir="auto">{output.text}</p>
      <small role="status">{label ?? t("Copy as")}</small>
      <div class="actions">
        {Object.entries(copyFormats()).map(([format, [name]]) => (
          <button key={format} type="button" onClick={() => copy(format as CopyFormat)}>
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
