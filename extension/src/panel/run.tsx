import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Button } from "../shared/messages";
import type { RunView, StepView } from "../shared/protocol";
import {
  advisedOf,
  briefingOf,
  confirmationsOf,
  declineOf,
  detailOf,
  endingOf,
  goingOnOf,
  hintOf,
  isTheAgents,
  nameOf,
  offerOf,
  progressOf,
  RECORDED,
  valueFor,
} from "../shared/wording";
import { ask, Command, Quoting, Sentence } from "./parts";
import { Inputs, PilotOffers } from "./pilot";

interface RunProps {
  view: RunView;
  /** The number of the batch's row that it is. */
  row?: number;
  /** In the place of the buttons that steer and stop it. */
  children?: ComponentChildren;
}

export function Run({ view, row, children }: RunProps) {
  const { step, total, pilot } = view;
  const [title, decline] = [view.task?.procedure ?? view.title, isTheAgents(view) && declineOf(view)];
  if (pilot?.status === "needs_inputs") {
    return (
      <section class="card stack">
        <h1 dir="auto">{title}</h1>
        <Inputs view={view} />
      </section>
    );
  }
  const offers = [...confirmationsOf(view), goingOnOf(view), offerOf(view), advisedOf(view)].filter(
    (each) => each !== undefined,
  );
  return (
    <section class="card stack">
      {!isTheAgents(view) && (
        <>
          {row ? <h2>Row {row}</h2> : <h1 dir="auto">{title}</h1>}
          <progress aria-label="Steps done" max={total} value={step ? step.number - 1 : total} />
        </>
      )}
      <div class="stack" role="status">
        <small>{progressOf(view)}</small>
        <p>
          <Sentence text={step?.instruction ?? endingOf(view)} />
        </p>
        {valueFor(view) && <small dir="auto">{valueFor(view)}</small>}
        {briefingOf(view) && <small>{briefingOf(view)}</small>}
        {Boolean(pilot?.approval?.details?.length) && (
          <div class="details">
            {pilot?.approval?.details?.map((detail) => (
              <small key={detail}>
                <Sentence text={detail} />
              </small>
            ))}
          </div>
        )}
        {hintOf(view) && (
          <p class="callout">
            <Quoting text={hintOf(view) ?? ""} />
          </p>
        )}
        {step?.advice && <small>{step.advice}</small>}
      </div>
      {step && <Candidates step={step} />}
      {step?.recorded && <Recorded key={step.recorded.path} />}
      {offers.map(({ button, label, isPrimary, option }) => (
        <Command
          key={label}
          request={{ kind: "press", button, step: step?.number, option, approval: pilot?.approval?.id }}
          look={isPrimary ? "primary" : undefined}
        >
          {label}
        </Command>
      ))}
      <PilotOffers view={view} />
      {children ?? (
        <div class="actions leaving">
          {step && !view.paused && pilot?.status !== "working" && !isTheAgents(view) && (
            <Steering step={step} />
          )}
          {decline && <Command request={{ kind: "press", button: "skip" }}>{decline}</Command>}
          <Command request={{ kind: "press", button: "stop" }}>{step ? "Stop" : "Close"}</Command>
        </div>
      )}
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
