/** A site's settings: the switch for suggestions and, for editors, its pins. */

import { useState } from "preact/hooks";
import { t, withElements } from "../shared/i18n";
import type { PageHelp, PinDraft } from "../shared/messages";

import { RequestButton, useRequest } from "./components";
import { usePublished } from "./procedures";

const pinNames = () => ({ menu: t("Help menu"), launcher: t("Launcher"), tip: t("Field tip") });
const pinPlaces = () => ({
  menu: t("Help menu at {control}"),
  launcher: t("Launcher at {control}"),
  tip: t("Field tip at {control}"),
});

export function SiteSettings({ tab, help, isPinning }: { tab?: number; help: PageHelp; isPinning: boolean }) {
  const [{ site, pins, wantsSuggestions, declined, canPin }, [, send]] = [help, useRequest()];
  const [isDrafting, setDrafting] = useState(false);
  return (
    <section class="card stack">
      <h2 dir="auto">{t("On {site}", { site: site.name })}</h2>
      <div class="field">
        <label>
          <input
            type="checkbox"
            checked={wantsSuggestions}
            onChange={({ currentTarget }) =>
              send({ kind: "notice", site: site.id, isOn: currentTarget.checked })
            }
          />{" "}
          {t("Offer help when I do a known task")}
        </label>
        <small>
          {t("This sends your team’s server the controls that you see and use here, but not what you type.")}
        </small>
      </div>
      {wantsSuggestions && declined > 0 && (
        <RequestButton request={{ kind: "offer-again" }}>{t("Show declined offers again")}</RequestButton>
      )}
      {canPin && pins.length > 0 && (
        <ul class="pins" aria-label={t("Pins on this page")}>
          {pins.map(({ id, kind, signature }) => (
            <li key={id} class="actions heading">
              <span>
                {withElements(pinPlaces()[kind], {
                  control: <b dir="auto">{signature.name ?? signature.field ?? signature.id}</b>,
                })}
              </span>
              <RequestButton
                request={{ kind: "unpin", pin: id }}
                className="quiet"
                confirmation={t("Remove this pin for everyone?")}
              >
                {t("Remove")}
              </RequestButton>
            </li>
          ))}
        </ul>
      )}
      {isPinning ? (
        <>
          <p class="callout">{t("In the page, click the control or heading that the pin goes on.")}</p>
          <RequestButton request={{ kind: "stop-pinning" }}>{t("Cancel")}</RequestButton>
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
            {t("Pin help to this page")}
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
        <label for="pin-kind">{t("What to pin")}</label>
        <select
          id="pin-kind"
          value={kind}
          onChange={({ currentTarget }) => setKind(currentTarget.value as typeof kind)}
        >
          {Object.entries(pinNames()).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </div>
      {kind === "launcher" && (
        <div class="field">
          <label for="pin-procedure">{t("The procedure that it starts")}</label>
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
        <label for="pin-text">{kind === "tip" ? t("What the tip says") : t("Label (optional)")}</label>
        <textarea
          id="pin-text"
          name="text"
          required={kind === "tip"}
          maxLength={kind === "tip" ? 1000 : 60}
        />
      </div>
      <label>
        <input type="checkbox" name="everywhere" /> {t("On every page that has the control")}
      </label>
      <div class="actions">
        <button type="submit" class="primary">
          {t("Point at where it goes")}
        </button>
        <button type="button" onClick={() => onDone()}>
          {t("Cancel")}
        </button>
      </div>
    </form>
  );
}
