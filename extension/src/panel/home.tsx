/** The panel's start page, shown when there is no recording, run or batch. */
import { t } from "../shared/i18n";
import type { Status } from "../shared/messages";
import { NewTask } from "./agent";
import { UnfinishedBatches } from "./batch-setup";
import { RequestButton } from "./components";
import { Procedures } from "./procedures";
import { Unsent } from "./recorder";
import { SiteSettings } from "./site";
import { usePage } from "./tab";

export function Home({
  status: { finalizing, finished, unsent, account, pinning, features },
}: {
  status: Status;
}) {
  const page = usePage();
  return (
    <>
      <section class="card stack">
        <h1>{t("Record a task")}</h1>
        <p>{t("Do it once, and your team can read it or be guided through it.")}</p>
        <RequestButton request={{ kind: "record" }} className="primary">
          {t("Start recording")}
        </RequestButton>
      </section>
      {finalizing && (
        <p class="callout">
          {t("Your last recording is kept in this browser until the server has it.")}{" "}
          <Unsent count={unsent} />
        </p>
      )}
      {finished && !finalizing && (
        <p class="callout">
          <a href={finished} target="_blank" rel="noreferrer">
            {t("Open your last recording")}
          </a>
        </p>
      )}
      {page.tab !== undefined && page.help && features[page.help.site.id]?.includes("agent") && (
        <NewTask tab={page.tab} site={page.help.site.name} />
      )}
      {Object.values(features).some((each) => each?.includes("batches")) && <UnfinishedBatches />}
      <Procedures key={account?.email + (account?.team ?? "")} page={page} features={features} />
      {page.help && <SiteSettings tab={page.tab} help={page.help} isPinning={pinning} />}
    </>
  );
}
