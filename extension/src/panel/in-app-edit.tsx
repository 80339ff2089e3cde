/** The card for a recording that the portal's editor has asked for. */
import type { InAppEdit } from "../shared/messages";
import { RequestButton, Sentence } from "./components";

const INSTRUCTIONS = {
  insert: "Get to where the new steps begin, then record them.",
  pick: "Bring the control into view, then point at it.",
  follow: "Open the app, then record yourself doing these steps in their order.",
};

export function InAppEditCard({ edit, hasBegun }: { edit: InAppEdit; hasBegun: boolean }) {
  const { kind, title, script } = edit;
  return (
    <section class="card stack">
      <h1>{title}</h1>
      <p>{hasBegun && kind === "pick" ? "Click the control in the page." : INSTRUCTIONS[kind]}</p>
      <div class="actions">
        {!hasBegun && (
          <RequestButton request={{ kind: "record" }} className="primary">
            {kind === "pick" ? "Point at the control" : "Start recording"}
          </RequestButton>
        )}
        {hasBegun && kind !== "pick" && (
          <RequestButton request={{ kind: "finalize" }} className="primary">
            Finish
          </RequestButton>
        )}
        <RequestButton request={{ kind: "cancel-edit" }}>Cancel</RequestButton>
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
