import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Status } from "../shared/messages";
import { Chat } from "./agent";
import { Batch } from "./batch";
import { Connect } from "./connect";
import { ErrandCard } from "./errand";
import { Home } from "./home";
import { Output } from "./outputs";
import "./panel.css";
import { ask, Command, Complain } from "./parts";
import { Recorder } from "./recorder";
import { Run } from "./run";

function Panel() {
  const [status, setStatus] = useState<Status>();
  const [complaint, complain] = useState<string>();
  useEffect(() => {
    const refresh = () => void ask<Status>({ kind: "status" }).then(setStatus);
    chrome.runtime.onMessage.addListener((message) => void (message === "changed" && refresh()));
    refresh();
  }, []);
  if (!status) return null;
  const { account, batch, errand, problem, recording, run, server, unsent, finalizing } = status;
  return (
    <Complain.Provider value={complain}>
      <main class="stack">
        {(complaint ?? problem) && (
          <p class="callout problem" role="alert">
            {complaint ?? problem}
          </p>
        )}
        {!account && <h1>Connect Stepmark</h1>}
        {!account ? (
          <Connect server={server} />
        ) : errand ? (
          <>
            <ErrandCard errand={errand} hasBegun={Boolean(recording)} />
            {recording && errand.kind !== "pick" && <Recorder status={status} />}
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
                <Command
                  request={{ kind: "discard" }}
                  look="danger"
                  caution="Discard all that the server does not have? This cannot be undone."
                >
                  Discard what is not sent
                </Command>
              )}
            </div>
          </details>
        )}
      </main>
    </Complain.Provider>
  );
}

render(<Panel />, document.body);
