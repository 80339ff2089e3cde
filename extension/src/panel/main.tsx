/** The side panel's entry point. It picks the view from the background's status. */

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { markLanguage, t } from "../shared/i18n";
import { applyTranslations, loadLanguage } from "../shared/locales";
import type { Status } from "../shared/messages";
import { serialQueue } from "../shared/timing";
import { Chat } from "./agent";
import { Batch } from "./batch";
import { Connect } from "./connect";
import { Home } from "./home";
import { InAppEditCard } from "./in-app-edit";
import { Output } from "./outputs";
import "./panel.css";
import { ask, ErrorContext, RequestButton } from "./components";
import { Recorder } from "./recorder";
import { Run } from "./run";

let language: string | undefined;

/** Return a status once the translations for it are in use. */
async function withItsLanguage(status: Status): Promise<Status> {
  if (status.language !== language) await loadLanguage(status.language);
  language = status.language;
  markLanguage(document.documentElement);
  return status;
}

function Panel() {
  const [status, setStatus] = useState<Status>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    // Statuses are shown in their order, even if one has to wait for its language.
    const inOrder = serialQueue();
    const refresh = () =>
      void ask<Status>({ kind: "status" }).then((latest) =>
        inOrder(async () => setStatus(await withItsLanguage(latest))),
      );
    chrome.runtime.onMessage.addListener((message) => void (message === "changed" && refresh()));
    refresh();
  }, []);
  if (!status) return null;
  const { account, batch, edit, problem, recording, run, server, unsent, finalizing } = status;
  return (
    <ErrorContext.Provider value={setError}>
      <main class="stack">
        {(error ?? problem) && (
          <p class="callout problem" role="alert">
            {error ?? problem}
          </p>
        )}
        {!account && <h1>{t("Connect Stepmark")}</h1>}
        {!account ? (
          <Connect server={server} />
        ) : edit ? (
          <>
            <InAppEditCard edit={edit} hasBegun={Boolean(recording)} />
            {recording && edit.kind !== "pick" && <Recorder status={status} />}
          </>
        ) : recording ? (
          <Recorder status={status} />
        ) : batch && (!run || run.execution === batch.execution) ? (
          <Batch batch={batch} run={run} />
        ) : run ? (
          <>
            {run.task ? <Chat view={run} task={run.task} /> : <Run view={run} />}
            {run.outputs?.map((output) => (
              <Output key={output.path} output={output} />
            ))}
          </>
        ) : (
          <Home status={status} />
        )}
        {account && (
          <details>
            <summary>
              <small>
                {account.email} · {account.team}
              </small>
            </summary>
            <div class="stack">
              <Connect server={server} />
              {problem && (unsent > 0 || finalizing) && (
                <RequestButton
                  request={{ kind: "discard" }}
                  className="danger"
                  confirmation={t("Discard everything that has not been sent? This cannot be undone.")}
                >
                  {t("Discard what is not sent")}
                </RequestButton>
              )}
            </div>
          </details>
        )}
      </main>
    </ErrorContext.Provider>
  );
}

applyTranslations(undefined);
render(<Panel />, document.body);
