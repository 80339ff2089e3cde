/** The buttons that start the autopilot, and the form for its inputs. */
import type { InputView, RunView } from "../shared/protocol";
import { RequestButton, useRequest } from "./components";

export function AutopilotButtons({ view, isPrimary }: { view: RunView; isPrimary: boolean }) {
  const { step, paused, pilot, can_pilot } = view;
  if (!(step && can_pilot) || paused || pilot) return null;
  return (
    <div class="actions leaving">
      {step.kind === "action" && (
        <RequestButton request={{ kind: "press", button: "do", step: step.number }}>
          Do this step
        </RequestButton>
      )}
      <RequestButton
        request={{ kind: "press", button: "auto" }}
        className={isPrimary ? "primary" : undefined}
      >
        Do it for me
      </RequestButton>
    </div>
  );
}

export function Inputs({ view: { step, pilot } }: { view: RunView }) {
  const [isBusy, send] = useRequest();
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const entered = [...new FormData(event.currentTarget as HTMLFormElement)];
    const inputs = Object.fromEntries(entered.map(([key, value]) => [key, String(value)]));
    void send({ kind: "press", button: pilot?.is_one_step ? "do" : "auto", step: step?.number, inputs });
  };
  return (
    <form class="stack" aria-label="Inputs" onSubmit={onSubmit}>
      {pilot?.inputs?.map((input) => (
        <Input key={input.key} input={input} />
      ))}
      <small>If you leave an input empty, you enter it in the app at its step.</small>
      <div class="actions leaving">
        <RequestButton request={{ kind: "press", button: "hold" }}>Cancel</RequestButton>
        <button type="submit" class="primary" disabled={isBusy}>
          Start
        </button>
      </div>
    </form>
  );
}

function Input({ input }: { input: InputView }) {
  const [id, list] = [`input-${input.key}`, `choices-${input.key}`];
  return (
    <div class="field">
      <label for={id} dir="auto">
        {input.label}
        {input.is_optional && <small> (optional)</small>}
      </label>
      <input
        id={id}
        name={input.key}
        list={list}
        dir="auto"
        autocomplete="off"
        defaultValue={input.default}
        placeholder={input.example && `For example: ${input.example}`}
      />
      <datalist id={list}>
        {input.choices?.map((choice) => (
          <option key={choice} value={choice} />
        ))}
      </datalist>
    </div>
  );
}
