/** The buttons that start the autopilot, and the form for its inputs. */
import { t } from "../shared/i18n";
import type { InputView, RunView } from "../shared/protocol";
import { RequestButton, useRequest } from "./components";

export function AutopilotButtons({ view, isPrimary }: { view: RunView; isPrimary: boolean }) {
  const { step, paused, pilot, can_pilot } = view;
  if (!(step && can_pilot) || paused || pilot) return null;
  return (
    <div class="actions leaving">
      {step.kind === "action" && (
        <RequestButton request={{ kind: "press", button: "do", step: step.number }}>
          {t("Do this step")}
        </RequestButton>
      )}
      <RequestButton
        request={{ kind: "press", button: "auto" }}
        className={isPrimary ? "primary" : undefined}
      >
        {t("Do it for me")}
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
    <form class="stack" aria-label={t("Inputs")} onSubmit={onSubmit}>
      {pilot?.inputs?.map((input) => (
        <Input key={input.key} input={input} />
      ))}
      <small>
        {t("An empty input is yours to enter at its step. If it is optional, its step is left out.")}
      </small>
      <div class="actions leaving">
        <RequestButton request={{ kind: "press", button: "hold" }}>{t("Cancel")}</RequestButton>
        <button type="submit" class="primary" disabled={isBusy}>
          {t("Start")}
        </button>
      </div>
    </form>
  );
}

function Input({ input }: { input: InputView }) {
  const id = `input-${input.key}`;
  return (
    <div class="field">
      <label for={id} dir="auto">
        {input.label}
        {input.is_optional && <small> {t("(optional)")}</small>}
      </label>
      <Field input={input} id={id} />
    </div>
  );
}

function Field({
  input: { key, type, choices = [], example, default: preset },
  id,
}: {
  input: InputView;
  id: string;
}) {
  const shared = { id, name: key, dir: "auto" as const };
  if (type === "list")
    return <textarea {...shared} rows={4} defaultValue={preset} placeholder={t("One item a line")} />;
  if (type === "choice" || type === "yes_no") {
    const labels = new Map(type === "yes_no" ? Object.entries({ yes: t("yes"), no: t("no") }) : []);
    return (
      <select {...shared}>
        {["", ...(type === "choice" ? choices : ["yes", "no"])].map((choice) => (
          <option key={choice} value={labels.has(choice) ? choice : undefined} selected={choice === preset}>
            {labels.get(choice) ?? choice}
          </option>
        ))}
      </select>
    );
  }
  return (
    <>
      <input
        {...shared}
        type={type === "date" ? "date" : "text"}
        list={`choices-${key}`}
        autocomplete="off"
        defaultValue={preset}
        placeholder={example && t("For example: {example}", { example })}
      />
      <datalist id={`choices-${key}`}>
        {choices.map((choice) => (
          <option key={choice} value={choice} />
        ))}
      </datalist>
    </>
  );
}
