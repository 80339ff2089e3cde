import type { RunView } from "../shared/protocol";
import { endingOf, offersWayThere, progressOf } from "../shared/wording";
import { Command, Sentence } from "./parts";

export function Run({ view }: { view: RunView }) {
  const { step, total } = view;
  return (
    <section class="card stack">
      <h1 dir="auto">{view.title}</h1>
      <progress aria-label="Steps done" max={total} value={step ? step.number - 1 : total} />
      <div class="stack" role="status">
        <small>{progressOf(view)}</small>
        <p>
          <Sentence text={step?.instruction ?? endingOf(view)} />
        </p>
        {step?.example && <small>For example: {step.example}</small>}
        {step?.hint && <p class="callout">{step.hint}</p>}
      </div>
      <div class="actions">
        {offersWayThere(view) && (
          <Command request={{ kind: "press", button: "go" }} look="primary">
            Take me there
          </Command>
        )}
        {step && (
          <Command request={{ kind: "press", button: "skip", step: step.number }}>Skip this step</Command>
        )}
        <Command request={{ kind: "press", button: "stop" }}>{step ? "Stop" : "Close"}</Command>
      </div>
    </section>
  );
}
