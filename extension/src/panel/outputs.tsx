import { useState } from "preact/hooks";
import { COPY_FORMATS, type CopyFormat, clipboardContentOf, copyNow } from "../shared/clipboard";
import type { OutputView } from "../shared/protocol";

export function Output({ output }: { output: OutputView }) {
  const [news, setNews] = useState("Copy as");
  const copy = (form: CopyFormat) =>
    setNews(
      copyNow(clipboardContentOf(output, form))
        ? `Copied as ${COPY_FORMATS[form]}`
        : "The browser would not copy it.",
    );
  return (
    <section class="card stack output" aria-label={output.label}>
      <h2 dir="auto">{output.label}</h2>
      <p dir="auto">{output.text}</p>
      <small role="status">{news}</small>
      <div class="actions">
        {Object.entries(COPY_FORMATS).map(([form, name]) => (
          <button key={form} type="button" onClick={() => copy(form as CopyFormat)}>
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
