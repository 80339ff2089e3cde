/** The socket to the server: opened when there is something to ask, with one answer for each question. */
import type { Problem, Protocol, RunView } from "../shared/protocol";
import { account, disconnected, ServerError, unreachable } from "./server";
import { state } from "./store";

const PROTOCOL = 1;
const CAPABILITIES = ["screenshot", "choose", "point", "describe", "act", "effects"];
const ANSWER_MS = 20_000;
// Often enough to keep the service worker and any proxy awake.
const PING_MS = 20_000;
const UNAUTHORIZED = 4401;

export type Question = Extract<Protocol["client"], { id: string }>;
type Waiter = { resolve(view: RunView): void; reject(error: Error): void };

export class Socket {
  private open?: { socket: WebSocket; ready: Promise<void> };
  private readonly waiting = new Map<string, Waiter>();

  constructor(
    private readonly onPush: (news: RunView | Problem) => void,
    private readonly onLost: () => void,
  ) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  async ask(question: Question): Promise<RunView> {
    this.open ??= this.connect();
    const { socket, ready } = this.open;
    const silence = setTimeout(() => this.drop(socket, unreachable(account().origin)), ANSWER_MS);
    const answer = new Promise<RunView>((resolve, reject) =>
      this.waiting.set(question.id, { resolve, reject }),
    );
    void ready.then(() => socket.send(JSON.stringify(question)));
    return answer.finally(() => {
      clearTimeout(silence);
      this.waiting.delete(question.id);
    });
  }

  close(): void {
    if (this.open && this.waiting.size === 0) {
      this.open.socket.close();
      this.open = undefined;
    }
  }

  private connect() {
    const [{ origin, token }, { client }] = [account(), state];
    const socket = new WebSocket(`${origin.replace(/^http/, "ws")}/ws/v1/client/`);
    const say = (message: Protocol["client"]) =>
      socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
    const { promise: ready, resolve } = Promise.withResolvers<void>();
    const pings = setInterval(() => say({ type: "ping" }), PING_MS);
    socket.onopen = () =>
      say({ type: "hello", protocol: PROTOCOL, capabilities: CAPABILITIES, token, client });
    socket.onmessage = ({ data }) => {
      const message: Protocol["server"] = JSON.parse(data);
      if (message.type === "welcome") resolve();
      if (message.type === "run.view" || message.type === "error") this.onAnswer(message);
    };
    socket.onclose = ({ code }) => {
      clearInterval(pings);
      this.drop(socket, code === UNAUTHORIZED ? disconnected() : unreachable(origin));
    };
    return { socket, ready };
  }

  private onAnswer(answer: RunView | Problem): void {
    const waiter = this.waiting.get(answer.reply_to ?? "");
    if (!waiter) this.onPush(answer);
    else if (answer.type === "error") waiter.reject(new ServerError(answer.status, answer.message));
    else waiter.resolve(answer);
  }

  private drop(socket: WebSocket, cause: ServerError): void {
    if (this.open?.socket !== socket) return;
    this.open = undefined;
    socket.close();
    if (this.waiting.size === 0) this.onLost();
    for (const waiter of this.waiting.values()) waiter.reject(cause);
  }
}
