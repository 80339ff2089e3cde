/** Shows a recording's controls and its steps so far. */

import { useEffect, useRef } from "preact/hooks";
import { t, tn } from "../shared/i18n";
import type { Status } from "../shared/messages";
import { RequestButton, Sentence } from "./components";

export function Recorder({ status: { recording, steps, unsent, blurred, edit } }: { status: Status }) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (!edit) list.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [steps.length]);
  const isPaused = recording === "paused";
  return (
    <>
      <section class="card stack controls">
        <div class="actions heading">
          <h1>{isPaused ? t("Paused") : t("Recording")}</h1>
          <Unsent count={unsent} />
        </div>
        <div class="actions">
          {!edit && (
            <RequestButton request={{ kind: "finalize" }} className="primary">
              {t("Stop and finalize")}
            </RequestButton>
          )}
          <RequestButton request={{ kind: isPaused ? "resume" : "pause" }}>
            {isPaused ? t("Resume") : t("Pause")}
          </RequestButton>
        </div>
        <div class="actions">
          <RequestButton request={{ kind: "pick" }}>
            {recording === "picking" ? t("Done blurring") : t("Blur something")}
          </RequestButton>
          {blurred > 0 && (
            <RequestButton request={{ kind: "unblur" }} className="quiet">
              {tn("Stop blurring {count} part", "Stop blurring {count} parts", blurred)}
            </RequestButton>
          )}
        </div>
        {recording === "picking" && (
          <small>
            {t("Click in the page. No step of this recording will show it, not even the earlier ones.")}
          </small>
        )}
      </section>
      {steps.length === 0 && (
        <p class="callout">{t("Do the task as you always do, in any tab. Its steps appear here.")}</p>
      )}
      <ol class="recorded" aria-label={t("Steps")} ref={list}>
        {steps.map(({ id, text, sent }) => (
          <li key={id}>
            <p>
              <Sentence text={text} /> {!sent && <small>{t("Not sent yet")}</small>}
            </p>
          </li>
        ))}
      </ol>
    </>
  );
}

export function Unsent({ count }: { count: number }) {
  return (
    <span class={count ? "badge warn" : "badge good"} role="status">
      {count ? tn("{count} still to send", "{count} still to send", count) : t("All sent")}
    </span>
  );
}
