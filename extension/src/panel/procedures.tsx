/** Lists the procedures for this page and the others, with the “How do I…” search. */

import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Procedure } from "../shared/api";
import { t, tn } from "../shared/i18n";
import { errorMessage, type Status } from "../shared/messages";
import type { Findings, InquiryView } from "../shared/protocol";
import { ForEachRow } from "./batch-setup";
import { ask, RequestButton } from "./components";
import { type ActivePage, mayHavePublished } from "./tab";

// Beyond this many, searching is quicker than scrolling.
const MAX_LISTED = 50;
const DEBOUNCE_MS = 400;

interface Entry {
  id: string;
  title: string;
  note?: string;
}

/** By procedure id, the automation features that the person may use with it. */
const FeaturesByProcedure = createContext(new Map<string, Status["features"][string]>());

export function Procedures({ page, features }: { page: ActivePage; features: Status["features"] }) {
  const [all, [typed, setTyped]] = [usePublished(), useState("")];
  if (all === undefined) return null;
  if (typeof all === "string") return <p class="callout problem">{all}</p>;
  const [question, here] = [typed.trim(), page.help?.procedures ?? []];
  const others = all.filter(({ id }) => !here.some((each) => each.id === id));
  const titled = all.filter(({ title }) => title.toLowerCase().includes(question.toLowerCase()));
  const featuresOf = new Map(all.map(({ id, site }) => [id, features[site ?? ""]]));
  return (
    <FeaturesByProcedure.Provider value={featuresOf}>
      <input
        type="search"
        aria-label={t("How do I…")}
        placeholder={t("How do I…")}
        maxLength={300}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {question ? (
        <SearchResults key={question} question={question} titled={titled} page={page} />
      ) : (
        <>
          <List title={t("For this page")} entries={here} tab={page.tab} />
          <List title={here.length > 0 ? t("Other procedures") : t("Procedures")} entries={others} />
          {all.length === 0 && <small>{t("No procedure is published yet. Record the first.")}</small>}
        </>
      )}
    </FeaturesByProcedure.Provider>
  );
}

function SearchResults({ question, titled, page }: { question: string; titled: Entry[]; page: ActivePage }) {
  const [findings, setFindings] = useState<Findings | string>();
  const [request, setRequest] = useState<string>();
  useEffect(() => {
    const inquire = async () => {
      const inquiry = await ask<InquiryView>({ kind: "inquire", question });
      setFindings(inquiry.findings);
      setFindings((await ask<InquiryView>({ kind: "final-findings", inquiry })).findings);
    };
    const pause = setTimeout(() => inquire().catch((error) => setFindings(errorMessage(error))), DEBOUNCE_MS);
    return () => clearTimeout(pause);
  }, [question]);
  if (typeof findings === "string") return <p class="callout problem">{findings}</p>;
  const { selection, others = [] } = findings ?? {};
  const found = [...(selection ? [selection] : []), ...others].map(({ procedure, title, problems }) => ({
    id: procedure,
    title,
    note: problems?.join(" "),
  }));
  const entries = [...found, ...titled.filter(({ id }) => !found.some((each) => each.id === id))];
  const [best, rest] = selection ? [entries.slice(0, 1), entries.slice(1)] : [[], entries];
  const send = () =>
    ask({ kind: "request", question, url: page.url }).then(
      () => setRequest(t("Requested. Your team’s editors see it under Requests.")),
      (error) => setRequest(errorMessage(error)),
    );
  return (
    <div class="stack" aria-live="polite" aria-busy={!findings}>
      <List title={t("Best match")} entries={best} tab={page.tab} />
      {findings && entries.length === 0 && <p>{t("There is no procedure for that yet.")}</p>}
      <List
        title={selection ? t("Or one of these") : t("Perhaps one of these")}
        entries={rest}
        tab={page.tab}
      />
      {findings && !request && (
        <button type="button" class={selection ? "quiet" : undefined} onClick={send}>
          {selection ? t("None of these? Request a procedure") : t("Request a procedure")}
        </button>
      )}
      {request && <p class="callout">{request}</p>}
    </div>
  );
}

function List({ title, entries, tab }: { title: string; entries: Entry[]; tab?: number }) {
  const featuresOf = useContext(FeaturesByProcedure);
  if (entries.length === 0) return null;
  return (
    <section class="stack listing" aria-label={title}>
      <h2>{title}</h2>
      <ul class="rows card">
        {entries.slice(0, MAX_LISTED).map(({ id, title, note }) => (
          <li key={id}>
            <div>
              <b dir="auto">{title}</b>
              {note && <small>{note}</small>}
            </div>
            <div class="starts">
              <RequestButton
                request={{ kind: "guide", procedure: id, tab }}
                label={t("Guide me: {title}", { title })}
              >
                {t("Guide me")}
              </RequestButton>
              {featuresOf.get(id)?.includes("autopilot") && (
                <RequestButton
                  request={{ kind: "guide", procedure: id, tab, isAutomatic: true }}
                  label={t("Do it for me: {title}", { title })}
                >
                  {t("Do it for me")}
                </RequestButton>
              )}
              {featuresOf.get(id)?.includes("batches") && (
                <ForEachRow procedure={id} title={title} tab={tab} />
              )}
            </div>
          </li>
        ))}
      </ul>
      {entries.length > MAX_LISTED && (
        <small>
          {tn(
            "And {count} more. Ask for one above.",
            "And {count} more. Ask for one above.",
            entries.length - MAX_LISTED,
          )}
        </small>
      )}
    </section>
  );
}

/** Return the published procedures, or the error message if they could not be loaded. */
export function usePublished(): Procedure[] | string | undefined {
  const [all, setAll] = useState<Procedure[] | string>();
  useEffect(() => {
    const load = () =>
      ask<Procedure[]>({ kind: "procedures" }).then(setAll, (error) => setAll(errorMessage(error)));
    const listener = (_: number, change: { status?: string }, { url }: chrome.tabs.Tab) =>
      mayHavePublished(change, url) && load();
    chrome.tabs.onUpdated.addListener(listener);
    addEventListener("focus", load);
    void load();
    return () => {
      chrome.tabs.onUpdated.removeListener(listener);
      removeEventListener("focus", load);
    };
  }, []);
  return all;
}
