import { useEffect, useState } from "preact/hooks";
import { causeOf, type ListedProcedure, type Status } from "../shared/messages";
import { ask, Command } from "./parts";
import { Unsent } from "./recorder";

// A shorter list is read faster than searched.
const SEARCH_FROM = 7;

export function Home({ status: { finalizing, finished, unsent, account } }: { status: Status }) {
  return (
    <>
      <section class="card stack">
        <h1>Record a task</h1>
        <p>Do it once, and your team can read it or be guided through it.</p>
        <Command request={{ kind: "record" }} look="primary">
          Start recording
        </Command>
      </section>
      {finalizing && (
        <p class="callout">
          Your last recording is kept in this browser until the server has it. <Unsent count={unsent} />
        </p>
      )}
      {finished && !finalizing && (
        <p class="callout">
          <a href={finished} target="_blank" rel="noreferrer">
            Open your last recording
          </a>
        </p>
      )}
      <Procedures key={account?.email + (account?.team ?? "")} />
    </>
  );
}

function Procedures() {
  const [all, setAll] = useState<ListedProcedure[] | string>();
  const [search, setSearch] = useState("");
  useEffect(() => {
    const load = () =>
      ask<ListedProcedure[]>({ kind: "procedures" }).then(setAll, (error) => setAll(causeOf(error)));
    // The panel stays open while a procedure is published in the tab beside it.
    const listener = (_: number, { status }: { status?: string }, { url }: chrome.tabs.Tab) =>
      status === "complete" && url?.includes("/procedures/") && load();
    chrome.tabs.onUpdated.addListener(listener);
    addEventListener("focus", load);
    void load();
    return () => {
      chrome.tabs.onUpdated.removeListener(listener);
      removeEventListener("focus", load);
    };
  }, []);
  if (all === undefined) return null;
  if (typeof all === "string") return <p class="callout problem">{all}</p>;
  const shown = all.filter(({ title }) => title.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <section class="stack">
      <h2>Procedures</h2>
      {all.length >= SEARCH_FROM && (
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {shown.length === 0 ? (
        <small>{all.length ? "No title has these words." : "None is published yet. Record the first."}</small>
      ) : (
        <ul class="rows card">
          {shown.map(({ id, title }) => (
            <li key={id}>
              <div>
                <b dir="auto">{title}</b>
              </div>
              <Command request={{ kind: "guide", procedure: id }} label={`Guide me: ${title}`}>
                Guide me
              </Command>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
