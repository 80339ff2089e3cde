/** The chat with the agent: its plan, its steps with their reasons, and what it asks. */

import { useEffect, useRef, useState } from "preact/hooks";
import { t, tn } from "../shared/i18n";
import type { PanelRequest } from "../shared/messages";
import type { Conclusion, RunView, TaskStepView, TaskView } from "../shared/protocol";
import { RequestButton, Sentence, useRequest } from "./components";
import { Run } from "./run";

const GOAL_CHARS = 2000;
const MAX_SECRETS = 5;
const outcomeTexts = (): Record<TaskStepView["outcome"], string | undefined> => ({
  done: undefined,
  withheld: t("Not done."),
  failed: t("It failed."),
  unknown: t("Its outcome is unknown."),
  declined: t("You declined it."),
  handed: t("You did it."),
});

export function NewTask({ tab, site }: { tab: number; site: string }) {
  const [secrets, setSecrets] = useState<[name: string, value: string][]>([]);
  return (
    <section class="card stack">
      <h2>{t("Ask the agent")}</h2>
      <MessageForm
        label={t("What should it do on {site}?", { site })}
        button={t("Start the task")}
        request={(goal) => ({
          kind: "task",
          goal,
          secrets: Object.fromEntries(secrets.filter(([, value]) => value)),
          tab,
        })}
      />
      {secrets.map(([name, value], at) => (
        <label key={name}>
          {t("Secret. Refer to it in your request as {name}", { name: `{${name}}` })}
          <input
            type="password"
            autocomplete="off"
            value={value}
            onInput={({ currentTarget }) => setSecrets(secrets.with(at, [name, currentTarget.value]))}
          />
        </label>
      ))}
      {secrets.length < MAX_SECRETS && (
        <button
          type="button"
          class="quiet"
          onClick={() =>
            setSecrets([...secrets, [`password${secrets.length ? secrets.length + 1 : ""}`, ""]])
          }
        >
          {t("Add a password")}
        </button>
      )}
      <small>
        {t(
          "The agent sends what the page shows to your team’s model, and asks before it saves, sends or deletes. A password that you add stays in this browser: the agent knows only its name.",
        )}
      </small>
    </section>
  );
}

export function Chat({ view, task }: { view: RunView; task: TaskView }) {
  const [end, first] = [useRef<HTMLDivElement>(null), task.steps?.[0]?.number ?? 1];
  useEffect(() => end.current?.scrollIntoView({ block: "end" }), [view.step?.number, view.pilot?.status]);
  return (
    <div class="stack chat" ref={end}>
      <h1 class="said" dir="auto">
        {view.title}
      </h1>
      {Boolean(task.plan?.length) && (
        <ol class="plan" aria-label={t("Plan")}>
          {task.plan?.map(({ words, status }) => (
            <li key={words} class={status} aria-current={status === "open" ? "step" : undefined} dir="auto">
              {words}
            </li>
          ))}
        </ol>
      )}
      {first > 1 && <small>{t("Earlier steps are in the portal, under Runs.")}</small>}
      <ol class="told" aria-label={t("Steps")}>
        {task.steps?.map((step) => (
          <TaskStep key={step.number} step={step} />
        ))}
      </ol>
      {view.step ? (
        <>
          {task.thought && (
            <small class="thought" dir="auto">
              {task.thought}
            </small>
          )}
          <Run view={view} />
          <MessageForm
            label={task.awaits_answer ? t("Your answer") : t("Message the agent")}
            button={t("Send")}
            request={(text) => ({ kind: "remark", text })}
          />
        </>
      ) : (
        <Ending view={view} task={task} />
      )}
    </div>
  );
}

function TaskStep({ step: { by, words, thought, outcome, effect } }: { step: TaskStepView }) {
  const result = [outcomeTexts()[outcome], effect].filter(Boolean).join(" ");
  return (
    <li class={by === "person" ? "said" : undefined}>
      {thought && (
        <small class="thought" dir="auto">
          {thought}
        </small>
      )}
      <Sentence text={words} />
      {result && <small dir="auto">{result}</small>}
    </li>
  );
}

function Ending({ view, task: { conclusion, writes, can_be_saved } }: { view: RunView; task: TaskView }) {
  const changes = writes
    ? tn("{count} step may have changed data.", "{count} steps may have changed data.", writes)
    : t("No step is known to have changed data.");
  return (
    <section class="card stack">
      <div class="stack" role="status">
        <h2>{endingTitle(view, conclusion)}</h2>
        {conclusion && <p dir="auto">{conclusion.words}</p>}
        {conclusion?.evidence && (
          <p>
            <Sentence text={conclusion.evidence} />
          </p>
        )}
        {conclusion?.doubt && (
          <p class="callout">{t("{doubt} Check the app.", { doubt: conclusion.doubt })}</p>
        )}
        <small>{changes}</small>
      </div>
      <div class="actions leaving">
        <RequestButton request={{ kind: "press", button: "stop" }}>{t("Close")}</RequestButton>
        {can_be_saved && (
          <RequestButton request={{ kind: "save-task" }} className="primary">
            {t("Save as a draft")}
          </RequestButton>
        )}
      </div>
    </section>
  );
}

function endingTitle({ status }: RunView, conclusion: Conclusion | undefined): string {
  if (status === "completed") return conclusion?.evidence ? t("Done") : t("Unverified");
  return conclusion ? t("The agent could not do this") : t("Stopped");
}

interface MessageFormProps {
  label: string;
  button: string;
  request(text: string): PanelRequest;
}

/** A text box that Enter sends. The text stays if the request is refused. */
function MessageForm({ label, button, request }: MessageFormProps) {
  const [isBusy, send] = useRequest();
  const onSubmit = async (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const text = String(new FormData(form).get("text")).trim();
    if (text && !isBusy && (await send(request(text)))) form.reset();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
  };
  return (
    <form class="message" onSubmit={onSubmit}>
      <textarea
        name="text"
        aria-label={label}
        placeholder={label}
        rows={2}
        maxLength={GOAL_CHARS}
        dir="auto"
        onKeyDown={onKeyDown}
      />
      <button type="submit" disabled={isBusy}>
        {button}
      </button>
    </form>
  );
}
