/** Shows a run's current step and its buttons. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "../shared/i18n";
import type { Button } from "../shared/messages";
import type { RunView, StepView } from "../shared/protocol";
import {
  adviceButton,
  approvalLines,
  briefingText,
  candidateDetail,
  candidateName,
  confirmButtons,
  declineLabel,
  endingText,
  hintText,
  isAgentStep,
  progressText,
  recordedCaption,
  resumeAutopilotButton,
  stepButton,
  valueText,
} from "../shared/wording";
import { AutopilotButtons, Inputs } from "./autopilot";
import { ask, FormattedText, QuotedText, RequestButton, Sentence } from "./components";
import { StepList } from "./step-list";

interface RunProps {
  view: RunView;
  /** The row's number, if the run is part of a batch. */
  row?: number;
  /** Replaces the Back, Skip, Pause and Stop buttons. */
  children?: ComponentChildren;
}

export function Run({ view, row, children }: RunProps) {
  const { step, total, pilot } = view;
  const [title, decline] = [view.task?.procedure ?? view.title, isAgentStep(view) && declineLabel(view)];
  if (pilot?.status === "needs_inputs") {
    return (
      <section class="card stack">
        <h1 dir="auto">{title}</h1>
        <Inputs view={view} />
      </section>
    );
  }
  const buttons = [
    ...confirmButtons(view),
    resumeAutopilotButton(view),
    stepButton(view),
    adviceButton(view),
  ].filter((each) => each !== undefined);
  const primary = buttons.find(({ isPrimary }) => isPrimary);
  return (
    <section class="card stack">
      {!isAgentStep(view) && (
        <>
          {row ? <h2>{t("Row {number}", { number: String(row) })}</h2> : <h1 dir="auto">{title}</h1>}
          <progress aria-label={t("Steps done")} max={total} value={step ? step.number - 1 : total} />
        </>
      )}
      <div class="stack" role="status">
        <small>{progressText(view)}</small>
        {step?.formatted ? (
          <FormattedText elements={step.formatted} />
        ) : (
          <p>
            <Sentence text={step?.instruction ?? endingText(view)} />
          </p>
        )}
        {valueText(view) && <small dir="auto">{valueText(view)}</small>}
        {briefingText(view) && <small>{briefingText(view)}</small>}
        {approvalLines(view).length > 0 && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls has to be reachable by keyboard
          <div class="details" tabIndex={0}>
            {approvalLines(view).map((detail) => (
              <small key={detail}>
                <Sentence text={detail} />
              </small>
            ))}
          </div>
        )}
        {hintText(view) && (
          <p class="callout">
            <QuotedText text={hintText(view) ?? ""} />
          </p>
        )}
        {step?.advice && <small>{step.advice}</small>}
      </div>
      {step && <Candidates step={step} />}
      {step?.recorded && <RecordedScreenshot key={step.recorded.path} />}
      {buttons.map(({ button, label, option }) => (
        <RequestButton
          key={label}
          request={{ kind: "press", button, step: step?.number, option, approval: pilot?.approval?.id }}
          className={label === primary?.label ? "primary" : undefined}
        >
          {label}
        </RequestButton>
      ))}
      <AutopilotButtons view={view} isPrimary={!primary && !step?.options?.length} />
      {children ?? (
        <div class={step ? "actions navigation" : "actions leaving"}>
          {step && !view.paused && pilot?.status !== "working" && !isAgentStep(view) && (
            <StepNavigation step={step} />
          )}
          {step && view.loop && !view.paused && pilot?.status !== "working" && (
            <RequestButton
              request={{ kind: "press", button: "skip_row", step: step.number }}
              className="quiet"
            >
              {t("Skip this row")}
            </RequestButton>
          )}
          {decline && <RequestButton request={{ kind: "press", button: "skip" }}>{decline}</RequestButton>}
          <RequestButton request={{ kind: "press", button: "stop" }} className={step && "quiet"}>
            {step ? t("Stop") : t("Close")}
          </RequestButton>
        </div>
      )}
      {view.steps && !row && !view.task && <StepList steps={view.steps} />}
    </section>
  );
}

function StepNavigation({ step: { number, is_reviewed } }: { step: StepView }) {
  const press = (button: Button) => ({ kind: "press" as const, button, step: number });
  return (
    <>
      {number > 1 && (
        <RequestButton request={press("back")} className="quiet">
          {t("Back")}
        </RequestButton>
      )}
      <RequestButton request={press(is_reviewed ? "forward" : "skip")} className="quiet">
        {is_reviewed ? t("Next") : t("Skip this step")}
      </RequestButton>
      <RequestButton request={press("pause")} className="quiet">
        {t("Pause")}
      </RequestButton>
    </>
  );
}

function Candidates({ step: { number, candidates } }: { step: StepView }) {
  if (!candidates?.length) return null;
  return (
    <ul class="candidates" aria-label={t("Candidates")}>
      {candidates.map((candidate) => (
        <li key={candidate.ref}>
          <RequestButton request={{ kind: "choose", ref: candidate.ref, step: number }}>
            <span class="number">{candidate.number}</span>
            <span>
              <bdi>{candidateName(candidate)}</bdi>
              <small dir="auto">{candidateDetail(candidate)}</small>
            </span>
          </RequestButton>
        </li>
      ))}
    </ul>
  );
}

function RecordedScreenshot() {
  const [address, setAddress] = useState<string>();
  useEffect(() => void ask<string | undefined>({ kind: "picture" }).then(setAddress, console.warn), []);
  if (!address) return null;
  return (
    <figure class="picture">
      <img src={address} alt={t("The step’s control, marked on the page")} />
      <figcaption>
        <small>{recordedCaption()}</small>
      </figcaption>
    </figure>
  );
}
