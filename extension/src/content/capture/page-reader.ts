/** Answers a run's query: it reads the page's lists, scrolls one if asked, and says when the page is quiet. */
import type { NetworkState } from "../../shared/messages";
import type { PageQuery, Reading } from "../../shared/protocol";
import { sleep } from "../../shared/timing";
import { send } from "../messaging";
import { rules } from "../privacy/rules";
import type { ChangeTracker } from "../scan/changes";
import type { ElementScan } from "../scan/element-scan";
import { describeLists, type FoundList, findLists, scrollerOf, xpathOf } from "../scan/lists";

// Longer than a page waits after typing before it searches, or after one answer before it asks for the next.
const QUIET_MS = 800;
const QUIET_AFTER_SCROLL_MS = 300;
// A page with a clock never stops changing. After this long, only its requests and its spinners count.
const RESTLESS_MS = 3000;
const POLL_MS = 100;
const BUSY = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])";

export class PageReader {
  private query?: PageQuery;
  private isWaiting = false;
  private scrolledAt?: string;
  /** The end of the list that was last scrolled down, as it was before. */
  private lastEnd?: string;

  constructor(
    private readonly changes: ChangeTracker,
    private readonly onQuiet: (network: NetworkState) => void,
    private readonly signal: AbortSignal,
  ) {}

  /** Take a view's query, and return whether the page has to be reported again. */
  setQuery(query: PageQuery | undefined): boolean {
    const keyOf = (each?: PageQuery) => String([each?.step, each?.wants_quiet && each.turn]);
    const isNew =
      query && keyOf(query) !== keyOf(this.query) && (query.wants_quiet || query.step !== this.query?.step);
    this.query = query;
    if (isNew && query.scroll !== "down") this.lastEnd = undefined;
    return Boolean(isNew);
  }

  /** Return a screen's reading. Without `network`, which says that the page is quiet, wait for it to be. */
  read(scan: ElementScan, network?: NetworkState): Reading | undefined {
    if (!this.query) return undefined;
    const { step, turn, wants_lists, wants_quiet } = this.query;
    const found = wants_lists ? findLists(scan, this.query) : [];
    const lists = describeLists(found, scan, this.query.sought).map((each, at) => ({
      ...each,
      can_scroll: this.canScroll(found[at] as FoundList),
    }));
    const hasScrolled = this.scroll(found);
    const isQuiet = Boolean(network) && !hasScrolled;
    if (wants_quiet && !isQuiet) void this.awaitQuiet();
    return {
      step,
      turn,
      lists,
      is_quiet: isQuiet,
      has_failed: network?.hasFailed,
      is_private: rules.labelsOnly,
    };
  }

  private canScroll(list: FoundList): boolean {
    const { scrollTop, clientHeight, scrollHeight } = scrollerOf(list);
    return (
      list.rows.length > 0 && scrollTop + clientHeight < scrollHeight - 2 && endOf(list) !== this.lastEnd
    );
  }

  /** Scroll as the query asks, once. Going down puts the last row first, so that none falls between two views. */
  private scroll(lists: FoundList[]): boolean {
    const { step, turn, scroll, xpath } = this.query ?? {};
    const list = lists.find(({ element }) => xpathOf(element) === xpath);
    if (!(scroll && list) || this.scrolledAt === String([step, turn])) return false;
    this.scrolledAt = String([step, turn]);
    if (scroll === "top") scrollerOf(list).scrollTo({ top: 0, behavior: "instant" });
    else {
      this.lastEnd = endOf(list);
      lowestRow(list)?.scrollIntoView({ block: "start", behavior: "instant" });
    }
    return true;
  }

  private async awaitQuiet(): Promise<void> {
    if (this.isWaiting) return;
    this.isWaiting = true;
    let [asked, idleSince] = [this.query, performance.now()];
    while (this.query?.wants_quiet && !this.signal.aborted) {
      await sleep(POLL_MS);
      const network = await send<NetworkState>({ kind: "network" });
      const isAskedAgain =
        String([asked?.step, asked?.turn]) !== String([this.query?.step, this.query?.turn]);
      const now = performance.now();
      if (!network || network.isLoading || isAskedAgain || isBusy()) [asked, idleSince] = [this.query, now];
      const still = now - Math.max(idleSince, this.changes.mutatedAt);
      const isLongEnough = still >= (this.query?.scroll ? QUIET_AFTER_SCROLL_MS : QUIET_MS);
      if (
        network &&
        (isLongEnough || now - idleSince >= RESTLESS_MS) &&
        !(document.hidden || this.signal.aborted)
      ) {
        this.isWaiting = false;
        return this.onQuiet(network);
      }
    }
    this.isWaiting = false;
  }
}

const isBusy = (): boolean =>
  document.readyState !== "complete" ||
  [...document.querySelectorAll(BUSY)].some((each) =>
    each.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
  );

// A list that reuses its rows' elements has them in any order.
const lowestRow = ({ rows }: FoundList): Element | undefined =>
  rows.toSorted((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top).at(-1);

function endOf(list: FoundList): string {
  const [row, scroller] = [lowestRow(list), scrollerOf(list)];
  const top = Math.round((row?.getBoundingClientRect().top ?? 0) + scroller.scrollTop);
  return `${top} ${scroller.scrollHeight}`;
}
