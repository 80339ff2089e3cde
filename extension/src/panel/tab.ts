/** The page that the panel stands beside, and the help that there is for it. */
import { useEffect, useState } from "preact/hooks";
import type { PageHelp } from "../shared/messages";
import { ask } from "./parts";

export interface Page {
  tab?: number;
  url?: string;
  help?: PageHelp;
}

export function usePage(): Page {
  const [page, setPage] = useState<Page>({});
  useEffect(() => {
    let turn = 0;
    const look = async (refresh = false) => {
      const own = ++turn;
      const { id, url } = (await activeTab()) ?? {};
      const help = await ask<PageHelp | undefined>({ kind: "page", url, refresh });
      if (own === turn) setPage({ tab: id, url, help });
    };
    const [again, afresh] = [() => void look(), () => void look(true)];
    const onUpdated = (_: number, change: chrome.tabs.OnUpdatedInfo, { url }: chrome.tabs.Tab) =>
      void ((change.url || change.status) && look(isPublishing(change, url)));
    const onMessage = (message: unknown) => void (message === "changed" && look());
    chrome.tabs.onActivated.addListener(again);
    chrome.tabs.onUpdated.addListener(onUpdated);
    chrome.runtime.onMessage.addListener(onMessage);
    addEventListener("focus", afresh);
    afresh();
    return () => {
      chrome.tabs.onActivated.removeListener(again);
      chrome.tabs.onUpdated.removeListener(onUpdated);
      chrome.runtime.onMessage.removeListener(onMessage);
      removeEventListener("focus", afresh);
    };
  }, []);
  return page;
}

/** The panel stays open while a procedure is published in the tab beside it. */
export function isPublishing({ status }: { status?: string }, url: string | undefined): boolean {
  return status === "complete" && Boolean(url?.includes("/procedures/"));
}

/** A panel in a window of its own goes by the window that was used last. */
async function activeTab(): Promise<chrome.tabs.Tab | undefined> {
  const [own] = await chrome.tabs.query({ active: true, currentWindow: true, windowType: "normal" });
  const others = own ? [own] : await chrome.tabs.query({ active: true, windowType: "normal" });
  return others.toSorted((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}
