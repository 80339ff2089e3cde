/** A site's settings: the switch for suggestions and, for editors, its pins. */
import { useState } from "preact/hooks";
import type { PageHelp, PinDraft } from "../shared/messages";
import { PIN_NAMES } from "../shared/wording";
import { RequestButton, useRequest } from "./components";
import { usePublished } from "./procedures";

export function SiteSettings({ tab, help, isPinning }: { tab?: number; help: PageHelp; isPinning: boolean }) {
  const [{ site, pins, wantsSuggestions, declined, canPin }, [, send]] = [help, useRequest()];
  const [isDrafting, setDrafting] = useState(false);
  return (
    <section class="card stack">
      <h2 dir="auto">On {site.name}</h2>
      <div class="field">
        <label>
          <input
            type="checkbox"
            checked={wantsSuggestions}
            onChange={({ currentTarget }) =>
              send({ kind: "notice", site: site.id, isOn: currentTarget.checked })
            }
          />{" "}
          Offer help when I do a known task
        </label>
        <small>
          This sends your team’s server the controls that you see and use here, but not what you type.
        </small>
      </div>
      {wantsSuggestions && declined > 0 && (
        <RequestButton request={{ kind: "offer-again" }}>Show declined offers again</RequestButton>
      )}
      {canPin && pins.length > 0 && (
        <ul class="pins" aria-label="Pins on this page">
          {pins.map(({ id, kind, signature }) => (
            <li key={id} class="actions heading">
              <span>
                {PIN_NAMES[kind]} at <b dir="auto">{signature.name ?? signature.field ?? signature.id}</b>
              </span>
              <RequestButton
                request={{ kind: "unpin", pin: id }}
                className="quiet"
                confirmation="Remove this pin for everyone?"
              >
                Remove
              </RequestButton>
            </li>
          ))}
        </ul>
      )}
      {isPinning ? (
        <>
          <p class="callout">In the page, click the control or heading that the pin goes on.</p>
          <RequestButton request={{ kind: "stop-pinning" }}>Cancel</RequestButton>
        </>
      ) : isDrafting && tab !== undefined ? (
        <PinForm
          onDone={(draft) => {
            setDrafting(false);
            if (draft) void send({ kind: "pin", tab, draft });
          }}
        />
      ) : (
        canPin && (
          <button type="button" onClick={() => setDrafting(true)}>
            Pin help to this page
          </button>
        )
      )}
    </section>
  );
}

function PinForm({ onDone }: { onDone(draft?: PinDraft): void }) {
  const [[kind, setKind], published] = [useState<PinDraft["kind"]>("tip"), usePublished()];
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const [text, procedures] = [String(form.get("text")), form.getAll("procedure").map(String)];
    onDone({ kind, text, procedures, everywhere: form.has("everywhere") });
  };
  return (
    <form class="stack" onSubmit={submit}>
      <div class="field">
        <label for="pin-kind">What to pin</label>
        <select
          id="pin-kind"
          value={kind}
          onChange={({ currentTarget }) => setKind(currentTarget.value as typeof kind)}
        >
          {Object.entries(PIN_NAMES).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </div>
      {kind === "launcher" && (
        <div class="field">
          <label for="pin-procedure">The procedure that it starts</label>
          <select id="pin-procedure" name="procedure" required>
            {(Array.isArray(published) ? published : []).map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </select>
        </div>
      )}
      <div class="field">
        <label for="pin-text">{kind === "tip" ? "What the tip says" : "Label (optional)"}</label>
        <textarea
          id="pin-text"
          name="text"
          required={kind === "tip"}
          maxLength={kind === "tip" ? 1000 : 60}
        />
      </div>
      <label>
        <input type="checkbox" name="everywhere" /> On every page that has the control
      </label>
      <div class="actions">
        <button type="submit" class="primary">
          Point at where it goes
        </button>
        <button type="button" onClick={() => onDone()}>
          Cancel
        </button>
      </div>
    </form>
  );
}
