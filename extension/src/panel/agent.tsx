/** The chat with the agent: its plan, its steps with their reasons, and what it asks. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { PanelRequest } from "../shared/messages";
import type { Conclusion, RunView, TaskStepView, TaskView } from "../shared/protocol";
import { RequestButton, Sentence, useRequest } from "./components";
import { Run } from "./run";

const GOAL_CHARS = 2000;
const MAX_SECRETS = 5;
const OUTCOMES: Record<TaskStepView["outcome"], string | undefined> = {
  done: undefined,
  withheld: "Not done.",
  failed: "It failed.",
  unknown: "Its outcome is unknown.",
  declined: "You declined it.",
  handed: "You did it.",
};

export function NewTask({ tab, site }: { tab: number; site: string }) {
  const [secrets, setSecrets] = useState<[name: string, value: string][]>([]);
  return (
    <section class="card stack">
      <h2>Ask the agent</h2>
      <MessageForm
        label={`What should it do on ${site}?`}
        button="Start the task"
        request={(goal) => ({
          kind: "task",
          goal,
          secrets: Object.fromEntries(secrets.filter(([, value]) => value)),
          tab,
        })}
      />
      {secrets.map(([name, value], at) => (
        <label key={name}>
          Secret. Refer to it in your request as {`{${name}}`}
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
          Add a password
        </button>
      )}
      <small>
        The agent sends what the page shows to your team’s model, and asks before it saves, sends or deletes.
        A password that you add stays in this browser: the agent knows only its name.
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
        <ol class="plan" aria-label="Plan">
          {task.plan?.map(({ words, status }) => (
            <li key={words} class={status} aria-current={status === "open" ? "step" : undefined} dir="auto">
              {words}
            </li>
          ))}
        </ol>
      )}
      {first > 1 && <small>Earlier steps are in the portal, under Runs.</small>}
      <ol class="told" aria-label="Steps">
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
            label={task.awaits_answer ? "Your answer" : "Message the agent"}
            button="Send"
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
  const result = [OUTCOMES[outcome], effect].filter(Boolean).join(" ");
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
    ? `${writes} ${writes > 1 ? "steps" : "step"} may have changed data.`
    : "No step is known to have changed data.";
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
        {conclusion?.doubt && <p class="callout">{conclusion.doubt} Check the app.</p>}
        <small>{changes}</small>
      </div>
      <div class="actions leaving">
        <RequestButton request={{ kind: "press", button: "stop" }}>Close</RequestButton>
        {can_be_saved && (
          <RequestButton request={{ kind: "save-task" }} className="primary">
            Save as a draft
          </RequestButton>
        )}
      </div>
    </section>
  );
}

function endingTitle({ status }: RunView, conclusion: Conclusion | undefined): string {
  if (status === "completed") return conclusion?.evidence ? "Done" : "Unverified";
  return conclusion ? "The agent could not do this" : "Stopped";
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
