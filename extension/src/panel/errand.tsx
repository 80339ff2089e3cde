import type { Errand } from "../shared/messages";
import { Command, Sentence } from "./parts";

const ADVICE = {
  insert: "Get to where the new steps begin, then record them.",
  pick: "Bring the control into view, then point at it.",
  follow: "Open the app, then record yourself doing these steps in their order.",
};

export function ErrandCard({ errand, hasBegun }: { errand: Errand; hasBegun: boolean }) {
  const { kind, title, script } = errand;
  return (
    <section class="card stack">
      <h1>{title}</h1>
      <p>{hasBegun && kind === "pick" ? "Click the control in the page." : ADVICE[kind]}</p>
      <div class="actions">
        {!hasBegun && (
          <Command request={{ kind: "record" }} look="primary">
            {kind === "pick" ? "Point at the control" : "Start recording"}
          </Command>
        )}
        {hasBegun && kind !== "pick" && (
          <Command request={{ kind: "finalize" }} look="primary">
            Finish
          </Command>
        )}
        <Command request={{ kind: "drop-errand" }}>Cancel</Command>
      </div>
      <ol class={kind === "follow" ? "script" : undefined} aria-label="The written steps">
        {script.map((text, index) => (
          <li key={index}>
            {kind === "insert" && <small>After: </small>}
            <Sentence text={text} />
          </li>
        ))}
      </ol>
    </section>
  );
}
