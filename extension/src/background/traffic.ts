/** What an app's server makes of a write that no message will confirm. It reads no request's content. */
import { isOn } from "../shared/origins";
import { sleep } from "../shared/timing";

// A page may close its form first, and send it or complain a moment later.
const SILENCE_MS = 1500;
// For the page to show the answer, or to send its next request.
const AFTERMATH_MS = 300;
const LONGEST_MS = 20_000;
const POLL_MS = 25;

type Answer = { requestId: string; url: string; statusCode?: number; error?: string };

export class Traffic {
  private readonly open = new Set<string>();
  private answeredAt?: number;
  private refusal?: string;

  constructor(
    tabId: number,
    private readonly origins: string[],
  ) {
    const { onBeforeRequest, onCompleted, onErrorOccurred } = chrome.webRequest;
    const filter: chrome.webRequest.RequestFilter = {
      urls: ["<all_urls>"],
      tabId,
      types: ["main_frame", "sub_frame", "xmlhttprequest"],
    };
    onBeforeRequest.addListener(this.onAsked, filter);
    for (const event of [onCompleted, onErrorOccurred]) event.addListener(this.onAnswered, filter);
  }

  /** Call once the act is over. */
  async verdict(): Promise<{ outcome: "done" | "failed" | "unknown"; reason?: string }> {
    const began = Date.now();
    const isOver = () =>
      this.open.size === 0 &&
      Date.now() > (this.answeredAt === undefined ? began + SILENCE_MS : this.answeredAt + AFTERMATH_MS);
    while (!(isOver() || this.refusal) && Date.now() < began + LONGEST_MS) await sleep(POLL_MS);
    this.close();
    if (this.refusal) return { outcome: "failed", reason: this.refusal };
    // One that stays open beside an answered one is listening for news.
    return { outcome: this.open.size > 0 && this.answeredAt === undefined ? "unknown" : "done" };
  }

  close(): void {
    const { onBeforeRequest, onCompleted, onErrorOccurred } = chrome.webRequest;
    onBeforeRequest.removeListener(this.onAsked);
    for (const event of [onCompleted, onErrorOccurred]) event.removeListener(this.onAnswered);
  }

  private readonly onAsked = (request: { requestId: string; method: string; type: string }) => {
    if (request.type === "main_frame" || !/^(GET|HEAD|OPTIONS)$/.test(request.method))
      this.open.add(request.requestId);
    return undefined;
  };

  private readonly onAnswered = ({ requestId, url, statusCode = 0, error }: Answer) => {
    if (!this.open.delete(requestId)) return;
    // Another host may be the app's API, or only count its visitors.
    const isItsOwn = isOn(this.origins, url);
    if (isItsOwn) this.answeredAt = Date.now();
    if (statusCode >= (isItsOwn ? 400 : 500))
      this.refusal ??= `The app answered with the error ${statusCode}. Look there before you try again.`;
    else if (isItsOwn && error && error !== "net::ERR_ABORTED")
      this.refusal ??= "The app did not answer. Look there before you try again.";
  };
}
