import { useEffect, useState } from "preact/hooks";
import type { Button } from "../shared/messages";
import type { RunView, StepView } from "../shared/protocol";
import {
  advisedOf,
  briefingOf,
  confirmationsOf,
  detailOf,
  endingOf,
  nameOf,
  offerOf,
  progressOf,
  RECORDED,
  valueFor,
} from "../shared/wording";
import { ask, Command, Sentence } from "./parts";

export function Run({ view }: { view: RunView }) {
  const { step, total } = view;
  const offers = [...confirmationsOf(view), offerOf(view), advisedOf(view)].filter(
    (each) => each !== undefined,
  );
  return (
    <section class="card stack">
      <h1 dir="auto">{view.title}</h1>
      <progress aria-label="Steps done" max={total} value={step ? step.number - 1 : total} />
      <div class="stack" role="status">
        <small>{progressOf(view)}</small>
        <p>
          <Sentence text={step?.instruction ?? endingOf(view)} />
        </p>
        {valueFor(view) && <small dir="auto">{valueFor(view)}</small>}
        {briefingOf(view) && <small>{briefingOf(view)}</small>}
        {step?.hint && <p class="callout">{step.hint}</p>}
        {step?.advice && <small>{step.advice}</small>}
      </div>
      {step && <Candidates step={step} />}
      {step?.recorded && <Recorded key={step.recorded.path} />}
      {offers.map(({ button, label, isPrimary, option }) => (
        <Command
          key={label}
          request={{ kind: "press", button, step: step?.number, option }}
          look={isPrimary ? "primary" : undefined}
        >
          {label}
        </Command>
      ))}
      <div class="actions leaving">
        {step && !view.paused && <Steering step={step} />}
        <Command request={{ kind: "press", button: "stop" }}>{step ? "Stop" : "Close"}</Command>
      </div>
    </section>
  );
}

function Steering({ step: { number, is_reviewed } }: { step: StepView }) {
  const press = (button: Button) => ({ kind: "press" as const, button, step: number });
  return (
    <>
      {number > 1 && <Command request={press("back")}>Back</Command>}
      <Command request={press(is_reviewed ? "forward" : "skip")}>
        {is_reviewed ? "Next" : "Skip this step"}
      </Command>
      <Command request={press("pause")}>Pause</Command>
    </>
  );
}

function Candidates({ step: { number, candidates } }: { step: StepView }) {
  if (!candidates?.length) return null;
  return (
    <ul class="candidates" aria-label="Candidates">
      {candidates.map((candidate) => (
        <li key={candidate.ref}>
          <Command request={{ kind: "choose", ref: candidate.ref, step: number }}>
            <span class="number">{candidate.number}</span>
            <span>
              <bdi>{nameOf(candidate)}</bdi>
              <small dir="auto">{detailOf(candidate)}</small>
            </span>
          </Command>
        </li>
      ))}
    </ul>
  );
}

function Recorded() {
  const [address, setAddress] = useState<string>();
  useEffect(() => void ask<string | undefined>({ kind: "picture" }).then(setAddress, console.warn), []);
  if (!address) return null;
  return (
    <figure class="picture">
      <img src={address} alt="The step’s control, marked on the page" />
      <figcaption>
        <small>{RECORDED}</small>
      </figcaption>
    </figure>
  );
}
