/** The card for a recording that the portal's editor has asked for. */
import { t } from "../shared/i18n";
import type { InAppEdit } from "../shared/messages";
import { RequestButton, Sentence } from "./components";

const instructions = () => ({
  insert: t("Get to where the new steps begin, then record them."),
  pick: t("Bring the control into view, then point at it."),
  follow: t("Open the app, then record yourself doing these steps in their order."),
});

export function InAppEditCard({ edit, hasBegun }: { edit: InAppEdit; hasBegun: boolean }) {
  const { kind, title, script } = edit;
  return (
    <section class="card stack">
      <h1>{title}</h1>
      <p>{hasBegun && kind === "pick" ? t("Click the control in the page.") : instructions()[kind]}</p>
      <div class="actions">
        {!hasBegun && (
          <RequestButton request={{ kind: "record" }} className="primary">
            {kind === "pick" ? t("Point at the control") : t("Start recording")}
          </RequestButton>
        )}
        {hasBegun && kind !== "pick" && (
          <RequestButton request={{ kind: "finalize" }} className="primary">
            {t("Finish")}
          </RequestButton>
        )}
        <RequestButton request={{ kind: "cancel-edit" }}>{t("Cancel")}</RequestButton>
      </div>
      <ol class={kind === "follow" ? "script" : undefined} aria-label={t("The written steps")}>
        {script.map((text, index) => (
          <li key={index}>
            {kind === "insert" && <small>{t("After:")} </small>}
            <Sentence text={text} />
          </li>
        ))}
      </ol>
    </section>
  );
}
