/** Scrolls through a list that draws only the rows in view, until it draws the row that a step needs. */
import type { StepView } from "../../shared/protocol";
import { withTimeout } from "../../shared/timing";
import type { Watcher } from "../capture/watcher";

// The share of its height to scroll by, so that no row falls between two views.
const SCROLL_SHARE = 0.9;
// How long a list may take to draw or to fetch its next rows.
const DRAW_MS = 400;
const MAX_SEARCH_MS = 60_000;
// An ordinary list's text reaches from its top to its bottom.
const MAX_DRAWN_SHARE = 0.7;

export class RowSearch {
  private sought?: string;

  constructor(private readonly watcher: () => Watcher | undefined) {}

  /** Start a search, once for each step and row. Call it with each view. */
  setStep(step: StepView | undefined): void {
    const [key, watcher] = [`${step?.number} ${step?.seek_row}`, this.watcher()];
    if (!this.sought?.startsWith(`${step?.number} `)) this.sought = undefined;
    if (!(step?.seek_row && watcher) || key === this.sought || watcher.isSearching) return;
    const lists = virtualLists();
    if (lists.length === 0) return;
    this.sought = key;
    watcher.isSearching = true;
    watcher.rescan();
    void this.search(
      lists,
      normalise(step.seek_row),
      () => this.sought === key && !watcher.signal.aborted,
    ).finally(() => {
      watcher.isSearching = false;
      watcher.rescan();
    });
  }

  private async search(lists: Element[], name: string, isWanted: () => boolean): Promise<void> {
    const deadline = performance.now() + MAX_SEARCH_MS;
    for (const list of lists) {
      const start = list.scrollTop;
      for (let top = 0; top < list.scrollHeight && isWanted(); top += list.clientHeight * SCROLL_SHARE) {
        await scrollAndDraw(list, top);
        const row = [...list.querySelectorAll("*")].findLast((each) => normalise(each.textContent) === name);
        if (row) return row.scrollIntoView({ block: "center", behavior: "instant" });
        if (performance.now() > deadline) break;
      }
      list.scrollTo({ top: start, behavior: "instant" });
    }
  }
}

/** Return the scrolling elements that are mostly empty, the largest first. */
function virtualLists(): Element[] {
  const scrolls = (each: Element) =>
    each.clientHeight > 0 &&
    each.scrollHeight > 1.5 * each.clientHeight &&
    (each === document.scrollingElement || /auto|scroll/.test(getComputedStyle(each).overflowY));
  return [...document.querySelectorAll(":not(textarea)")]
    .filter((each) => scrolls(each) && drawnShare(each) > 0 && drawnShare(each) < MAX_DRAWN_SHARE)
    .sort((a, b) => b.scrollHeight - a.scrollHeight);
}

/** Return the share of a list's height that is within a view's height of some text. */
function drawnShare(list: Element): number {
  const [texts, bands] = [document.createTreeWalker(list, NodeFilter.SHOW_TEXT), new Set<number>()];
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const box = text.textContent?.trim() ? text.parentElement?.getBoundingClientRect() : undefined;
    if (!box?.height) continue;
    for (let y = box.top; y < box.bottom; y += list.clientHeight)
      bands.add(Math.floor(y / list.clientHeight));
  }
  return (bands.size * list.clientHeight) / list.scrollHeight;
}

async function scrollAndDraw(list: Element, top: number): Promise<void> {
  const drawn = Promise.withResolvers<void>();
  const [observer, before] = [new MutationObserver(() => drawn.resolve()), list.scrollTop];
  observer.observe(list, { subtree: true, childList: true, characterData: true });
  list.scrollTo({ top, behavior: "instant" });
  if (list.scrollTop !== before) await withTimeout(DRAW_MS, drawn.promise);
  observer.disconnect();
}

const normalise = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
