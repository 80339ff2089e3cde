import { errorMessage } from "../../shared/messages";

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 5000;

/** Drains a queue whenever it is woken, and retries with backoff after a failure. */
export class RetryQueue {
  private running?: Promise<void>;
  private wanted = false;
  private retry?: number;
  private failures = 0;

  /** `next` handles one item, and returns false if there was none. */
  constructor(
    private readonly name: string,
    private readonly next: () => Promise<boolean>,
    private readonly onProblem: (problem: string | undefined) => void,
  ) {}

  /** Start draining. Resolves when the queue is empty or an item has failed. */
  wake(): Promise<void> {
    this.wanted = true;
    clearTimeout(this.retry);
    this.running ??= this.run();
    return this.running;
  }

  private async run(): Promise<void> {
    try {
      while (this.wanted) {
        this.wanted = false;
        for (let more = true; more; ) {
          more = await this.next();
          this.failures = 0;
          this.onProblem(undefined);
        }
      }
      void chrome.alarms.clear(this.name);
    } catch (error) {
      this.onProblem(errorMessage(error));
      this.retry = setTimeout(
        () => this.wake(),
        Math.min(FIRST_RETRY_MS * 2 ** this.failures++, MAX_RETRY_MS),
      );
      // A timer dies with the service worker. An alarm starts it again.
      void chrome.alarms.create(this.name, { periodInMinutes: 0.5 });
    }
    this.running = undefined;
  }
}
