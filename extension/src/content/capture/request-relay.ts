/** Forwards the page's requests to the background, masked, and holds back those that a run blocks. */

import { isAutopilotActive, wasApprovalDeclined } from "../../shared/autopilot";
import { newId } from "../../shared/encoding";
import type { PageConfig, RequestVerdict } from "../../shared/messages";
import {
  isUnsafe,
  listenAcrossWorlds,
  MAX_TRIGGER_AGE_MS,
  type OutgoingRequest,
  postAcrossWorlds,
  type ResponseSummary,
} from "../../shared/page-world";
import { MASK } from "../../shared/private-text";
import type { Act, NativeDialog } from "../../shared/protocol";
import { send } from "../messaging";
import { maskedDialog } from "../privacy/dialogs";
import { mask, maskUrl } from "../privacy/secrets";
import { ReadOnlyActs } from "./read-only-acts";

type RequestPolicy = "send" | "ask" | "drop";

export class RequestRelay {
  /** How many unsafe requests the page has begun. */
  unsafeCount = 0;
  private config?: PageConfig;
  /** The id under which the last native dialog was reported. */
  private dialogId = "";
  private listening = new AbortController();
  private readonly configured = Promise.withResolvers<void>();
  private readonly held = new Set<string>();
  /** The policy for unsafe requests since the tab's last act. */
  private mode?: RequestPolicy;
  private readonly acts = new ReadOnlyActs();
  /** Runs from the end of a run until its acts can trigger no more requests. */
  private graceTimer?: number;

  constructor() {
    this.listen();
  }

  /** Add the listeners. Call it again once `document.open()` has dropped them. */
  listen(): void {
    this.listening.abort();
    this.listening = new AbortController();
    const { signal } = this.listening;
    listenAcrossWorlds("sending", (request) => this.onSending(request), signal);
    listenAcrossWorlds(
      "answered",
      (answer) => void this.configured.promise.then(() => this.onAnswer(answer)),
      signal,
    );
    listenAcrossWorlds("dialog-opens", () => this.onDialogOpened(), signal);
    listenAcrossWorlds("dialog-answer", () => this.onDialogClosed(), signal);
    listenAcrossWorlds("dialog-closed", (dialog) => this.onDialogClosed(dialog), signal);
    for (const type of ["pointerdown", "keydown"])
      addEventListener(type, (event) => event.isTrusted && this.onUserInput(event), {
        capture: true,
        signal,
      });
  }

  setConfig(config: PageConfig): void {
    const [before, now] = [this.config?.view?.pilot, config.view?.pilot];
    const isNewView = config.view?.revision !== this.config?.view?.revision;
    if (wasApprovalDeclined(before, now)) this.release(false);
    this.config = config;
    this.configured.resolve();
    this.updateWrappers();
    if (this.isAutopilotOn) return;
    this.mode = undefined;
    this.acts.end();
    if (isNewView) this.release(false);
  }

  /** Set the policy for an act. Call it with each act in the tab, whichever document it is for. */
  onAct(act: Act): void {
    this.mode = act.allowed ? "ask" : "send";
    if (act.releases) this.release(true);
    else this.acts.begin(act);
  }

  /** Drop every unsafe request until the next act or the person's next input. */
  dropAll(): void {
    this.mode = "drop";
  }

  private get isWatching(): boolean {
    return this.config?.watch === "recording" || this.config?.watch === "run";
  }

  private get isAutopilotOn(): boolean {
    return isAutopilotActive(this.config?.view?.pilot);
  }

  private get policy(): RequestPolicy {
    return this.isAutopilotOn ? (this.mode ?? (this.config?.blocksWrites ? "ask" : "send")) : "send";
  }

  private policyFor({ trigger }: OutgoingRequest): RequestPolicy {
    const act = this.policy === "send" && this.acts.actBehind(trigger);
    if (!act) return this.policy;
    if (this.config?.watch === "run") return "ask";
    return act.maySend ? "send" : "drop";
  }

  private updateWrappers(): void {
    const isInGrace = !(this.isWatching || this.acts.isEmpty);
    postAcrossWorlds("watch", this.isWatching || isInGrace);
    clearTimeout(this.graceTimer);
    if (!isInGrace) return;
    this.graceTimer = setTimeout(() => {
      this.acts.clear();
      this.updateWrappers();
    }, MAX_TRIGGER_AGE_MS);
  }

  /** Stop holding requests, since what the person does themselves is never held back. */
  private onUserInput({ timeStamp }: Event): void {
    this.acts.end(Date.now() - (performance.now() - timeStamp));
    if (this.policy === "send") return;
    this.mode = "send";
    void send({ kind: "user-input" });
  }

  /** Forward a request, and return whether it has to wait for its verdict. */
  private onSending(request: OutgoingRequest): boolean {
    // A GraphQL query asks too, since the browser's rule would block it otherwise.
    const mayWait = isUnsafe({ method: request.method }) && Boolean(request.canWait);
    const waits = mayWait && (!this.config || this.policyFor(request) !== "send");
    if (isUnsafe(request) && request.trigger.kind !== "timer") this.unsafeCount += 1;
    if (this.config) void this.forward(request, waits);
    else void this.configured.promise.then(() => this.forward(request, waits));
    return waits;
  }

  private async forward(request: OutgoingRequest, waits: boolean): Promise<void> {
    const { id, url } = request;
    const policy = waits ? this.policyFor(request) : "send";
    const isLate = policy === "ask" && this.policy === "send";
    const message = { ...request, path: maskedPath(url), page: location.href, canWait: waits, isLate };
    const isForwarded = this.isWatching && policy !== "drop";
    const verdict = await (isForwarded && send<RequestVerdict>({ kind: "request", request: message }));
    if (!waits) return;
    // While a run is paused nobody can be asked, so the request is dropped.
    const canAsk = this.isAutopilotOn || this.config?.view?.pilot?.status === "handed";
    if (verdict === "hold" && canAsk) this.held.add(id);
    else postAcrossWorlds("verdict", { id, isSent: verdict === "send" || (!verdict && policy === "send") });
  }

  private onAnswer({ id, status, content, shape, redirect }: ResponseSummary): void {
    if (!this.isWatching) return;
    const keys = Object.entries(shape ?? {}).filter(([key]) => !mask(key).includes(MASK));
    const answer = { id, status, content, shape: shape && Object.fromEntries(keys) };
    void send({ kind: "answer", answer: { ...answer, redirect: redirect && maskedPath(redirect) } });
  }

  private onDialogOpened(): void {
    this.dialogId = newId();
    this.onSending({
      id: this.dialogId,
      kind: "dialog",
      url: "",
      trigger: { kind: "input", at: Date.now() },
    });
  }

  private onDialogClosed(shown?: NativeDialog): void {
    const dialog = shown && maskedDialog({ ...shown, answer: undefined });
    if (this.isWatching) void send({ kind: "answer", answer: { id: this.dialogId }, dialog });
  }

  private release(isSent: boolean): void {
    for (const id of this.held) postAcrossWorlds("verdict", { id, isSent });
    this.held.clear();
  }
}

const maskedPath = (url: string) => (url.startsWith("http") ? maskUrl(URL.parse(url)?.pathname ?? "/") : "/");
