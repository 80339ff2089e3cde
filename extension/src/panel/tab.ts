/** Tracks the active tab's page, and the help that exists for it. */
import { useEffect, useState } from "preact/hooks";
import type { PageHelp } from "../shared/messages";
import { ask } from "./components";

export interface ActivePage {
  tab?: number;
  url?: string;
  help?: PageHelp;
}

export function usePage(): ActivePage {
  const [page, setPage] = useState<ActivePage>({});
  useEffect(() => {
    let generation = 0;
    const load = async (refresh = false) => {
      const own = ++generation;
      const { id, url } = (await activeTab()) ?? {};
      const help = await ask<PageHelp | undefined>({ kind: "page", url, refresh });
      if (own === generation) setPage({ tab: id, url, help });
    };
    const [reload, refetch] = [() => void load(), () => void load(true)];
    const onUpdated = (_: number, change: chrome.tabs.OnUpdatedInfo, { url }: chrome.tabs.Tab) =>
      void ((change.url || change.status) && load(mayHavePublished(change, url)));
    const onMessage = (message: unknown) => void (message === "changed" && load());
    chrome.tabs.onActivated.addListener(reload);
    chrome.tabs.onUpdated.addListener(onUpdated);
    chrome.runtime.onMessage.addListener(onMessage);
    addEventListener("focus", refetch);
    refetch();
    return () => {
      chrome.tabs.onActivated.removeListener(reload);
      chrome.tabs.onUpdated.removeListener(onUpdated);
      chrome.runtime.onMessage.removeListener(onMessage);
      removeEventListener("focus", refetch);
    };
  }, []);
  return page;
}

/** Whether a tab's update may mean that a procedure was just published, while the panel stayed open. */
export function mayHavePublished({ status }: { status?: string }, url: string | undefined): boolean {
  return status === "complete" && Boolean(url?.includes("/procedures/"));
}

/** Return the active tab. A panel in a window of its own uses the window that was used last. */
async function activeTab(): Promise<chrome.tabs.Tab | undefined> {
  const [own] = await chrome.tabs.query({ active: true, currentWindow: true, windowType: "normal" });
  const others = own ? [own] : await chrome.tabs.query({ active: true, windowType: "normal" });
  return others.toSorted((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}
