/** Shows a run's composed text, with buttons to copy it. */
import { useState } from "preact/hooks";
import { COPY_FORMATS, type CopyFormat, clipboardContentOf, copyNow } from "../shared/clipboard";
import type { OutputView } from "../shared/protocol";

export function Output({ output }: { output: OutputView }) {
  const [label, setLabel] = useState("Copy as");
  const copy = (format: CopyFormat) =>
    setLabel(
      copyNow(clipboardContentOf(output, format))
        ? `Copied as ${COPY_FORMATS[format]}`
        : "The browser would not copy it.",
    );
  return (
    <section class="card stack output" aria-label={output.label}>
      <h2 dir="auto">{output.label}</h2>
      <p dir="auto">{output.text}</p>
      <small role="status">{label}</small>
      <div class="actions">
        {Object.entries(COPY_FORMATS).map(([format, name]) => (
          <button key={format} type="button" onClick={() => copy(format as CopyFormat)}>
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
