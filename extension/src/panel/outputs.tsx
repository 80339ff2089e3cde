import { useState } from "preact/hooks";
import { contentOf, copyNow, FORMS, type Form } from "../shared/clipboard";
import type { OutputView } from "../shared/protocol";

export function Output({ output }: { output: OutputView }) {
  const [news, setNews] = useState("Copy as");
  const copy = (form: Form) =>
    setNews(copyNow(contentOf(output, form)) ? `Copied as ${FORMS[form]}` : "The browser would not copy it.");
  return (
    <section class="card stack output" aria-label={output.label}>
      <h2 dir="auto">{output.label}</h2>
      <p dir="auto">{output.text}</p>
      <small role="status">{news}</small>
      <div class="actions">
        {Object.entries(FORMS).map(([form, name]) => (
          <button key={form} type="button" onClick={() => copy(form as Form)}>
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
