/** Passes the page's requests on to the background, masked, and keeps back those that a run holds. */
import { newId } from "../../shared/ids";
import type { Duty, RequestVerdict } from "../../shared/messages";
import { type Answer, isUnsafe, listen, post, REACH_MS, type Sending } from "../../shared/page-world";
import { isDeclined, isPiloted } from "../../shared/piloting";
import { MASK } from "../../shared/private-text";
import type { Act, NativeDialog } from "../../shared/protocol";
import { send } from "../link";
import { maskedDialog } from "../privacy/dialogs";
import { mask, maskUrl } from "../privacy/secrets";
import { ReadingActs } from "./reading-acts";

type Ruling = "send" | "ask" | "drop";

export class Relay {
  /** How many unsafe requests the page has begun. */
  unsafe = 0;
  private duty?: Duty;
  /** The id under which the last of the browser's dialogs was told of. */
  private dialog = "";
  private listening = new AbortController();
  private readonly assigned = Promise.withResolvers<void>();
  private readonly held = new Set<string>();
  /** What becomes of unsafe requests since the tab's last act. */
  private mode?: Ruling;
  private readonly acts = new ReadingActs();
  /** Runs from the end of a run until its acts can set off nothing more. */
  private lingering?: number;

  constructor() {
    this.listen();
  }

  /** Call again once `document.open()` has dropped the listeners. */
  listen(): void {
    this.listening.abort();
    this.listening = new AbortController();
    const { signal } = this.listening;
    listen("sending", (request) => this.onSending(request), signal);
    listen("answered", (answer) => void this.assigned.promise.then(() => this.onAnswer(answer)), signal);
    listen("dialog-opens", () => this.noteDialog(), signal);
    listen("dialog-answer", () => this.onDialogClosed(), signal);
    listen("dialog-closed", (dialog) => this.onDialogClosed(dialog), signal);
    for (const type of ["pointerdown", "keydown"])
      addEventListener(type, (event) => event.isTrusted && this.onTouch(event), { capture: true, signal });
  }

  follow(duty: Duty): void {
    const [before, now] = [this.duty?.view?.pilot, duty.view?.pilot];
    const isNews = duty.view?.revision !== this.duty?.view?.revision;
    if (isDeclined(before, now)) this.release(false);
    this.duty = duty;
    this.assigned.resolve();
    this.watch();
    if (this.isPiloted) return;
    this.mode = undefined;
    this.acts.end();
    if (isNews) this.release(false);
  }

  /** Call with each act in the tab, whichever document it is for. */
  onAct(act: Act): void {
    this.mode = act.allowed ? "ask" : "send";
    if (act.releases) this.release(true);
    else this.acts.begin(act);
  }

  /** From now on nothing unsafe is sent, until the next act or the person's touch. */
  dropAll(): void {
    this.mode = "drop";
  }

  private get isWatching(): boolean {
    return this.duty?.watch === "recording" || this.duty?.watch === "run";
  }

  private get isPiloted(): boolean {
    return isPiloted(this.duty?.view?.pilot);
  }

  private get ruling(): Ruling {
    return this.isPiloted ? (this.mode ?? (this.duty?.isGuarded ? "ask" : "send")) : "send";
  }

  private rulingOn({ trigger }: Sending): Ruling {
    const act = this.ruling === "send" && this.acts.causeOf(trigger);
    if (!act) return this.ruling;
    if (this.duty?.watch === "run") return "ask";
    return act.maySend ? "send" : "drop";
  }

  private watch(): void {
    const lingers = !(this.isWatching || this.acts.isEmpty);
    post("watch", this.isWatching || lingers);
    clearTimeout(this.lingering);
    if (!lingers) return;
    this.lingering = setTimeout(() => {
      this.acts.clear();
      this.watch();
    }, REACH_MS);
  }

  /** What the person does themselves is never held back. */
  private onTouch({ timeStamp }: Event): void {
    this.acts.end(Date.now() - (performance.now() - timeStamp));
    if (this.ruling === "send") return;
    this.mode = "send";
    void send({ kind: "touched" });
  }

  /** Returns whether the request has to wait for its verdict. */
  private onSending(request: Sending): boolean {
    // A GraphQL query asks too, since the browser's rule would block it otherwise.
    const mayWait = isUnsafe({ method: request.method }) && Boolean(request.canWait);
    const waits = mayWait && (!this.duty || this.rulingOn(request) !== "send");
    if (isUnsafe(request) && request.trigger.kind !== "timer") this.unsafe += 1;
    if (this.duty) void this.pass(request, waits);
    else void this.assigned.promise.then(() => this.pass(request, waits));
    return waits;
  }

  private async pass(request: Sending, waits: boolean): Promise<void> {
    const { id, url } = request;
    const ruling = waits ? this.rulingOn(request) : "send";
    const isLate = ruling === "ask" && this.ruling === "send";
    const message = { ...request, path: pathOf(url), page: location.href, canWait: waits, isLate };
    const isTold = this.isWatching && ruling !== "drop";
    const verdict = await (isTold && send<RequestVerdict>({ kind: "request", request: message }));
    if (!waits) return;
    // Nobody is asked while a run is paused.
    const canAsk = this.isPiloted || this.duty?.view?.pilot?.status === "handed";
    if (verdict === "hold" && canAsk) this.held.add(id);
    else post("verdict", { id, isSent: verdict === "send" || (!verdict && ruling === "send") });
  }

  private onAnswer({ id, status, content, shape, redirect }: Answer): void {
    if (!this.isWatching) return;
    const keys = Object.entries(shape ?? {}).filter(([key]) => !mask(key).includes(MASK));
    const answer = { id, status, content, shape: shape && Object.fromEntries(keys) };
    void send({ kind: "answer", answer: { ...answer, redirect: redirect && pathOf(redirect) } });
  }

  private noteDialog(): void {
    this.dialog = newId();
    this.onSending({ id: this.dialog, kind: "dialog", url: "", trigger: { kind: "input", at: Date.now() } });
  }

  private onDialogClosed(shown?: NativeDialog): void {
    const dialog = shown && maskedDialog(shown);
    if (this.isWatching) void send({ kind: "answer", answer: { id: this.dialog }, dialog });
  }

  private release(isSent: boolean): void {
    for (const id of this.held) post("verdict", { id, isSent });
    this.held.clear();
  }
}

const pathOf = (url: string) => (url.startsWith("http") ? maskUrl(URL.parse(url)?.pathname ?? "/") : "/");
