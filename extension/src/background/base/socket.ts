/** The WebSocket to the server. It opens on demand, and matches each reply to its request. */
import type { Problem, Protocol, RunView } from "../../shared/protocol";
import { disconnected, requireAccount, ServerError, unreachable } from "./rest";
import { state } from "./store";

const PROTOCOL = 1;
const CAPABILITIES = ["screenshot", "choose", "point", "describe", "act", "effects"];
const REPLY_TIMEOUT_MS = 20_000;
// Often enough to keep the service worker and any proxy awake.
const PING_MS = 20_000;
const UNAUTHORIZED = 4401;

export type SocketRequest = Extract<Protocol["client"], { id: string }>;
type PendingReply = { resolve(view: RunView): void; reject(error: Error): void };

export class Socket {
  private open?: { socket: WebSocket; ready: Promise<void> };
  private readonly pending = new Map<string, PendingReply>();

  constructor(
    private readonly onPush: (message: RunView | Problem) => void,
    private readonly onLost: () => void,
  ) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  async request(request: SocketRequest): Promise<RunView> {
    this.open ??= this.connect();
    const { socket, ready } = this.open;
    const timeout = setTimeout(
      () => this.drop(socket, unreachable(requireAccount().origin)),
      REPLY_TIMEOUT_MS,
    );
    const answer = new Promise<RunView>((resolve, reject) =>
      this.pending.set(request.id, { resolve, reject }),
    );
    void ready.then(() => socket.send(JSON.stringify(request)));
    return answer.finally(() => {
      clearTimeout(timeout);
      this.pending.delete(request.id);
    });
  }

  close(): void {
    if (this.open && this.pending.size === 0) {
      this.open.socket.close();
      this.open = undefined;
    }
  }

  private connect() {
    const [{ origin, token, isRunner }, { client }] = [requireAccount(), state];
    const query = isRunner ? "?language=en" : "";
    const socket = new WebSocket(`${origin.replace(/^http/, "ws")}/ws/v1/client/${query}`);
    const send = (message: Protocol["client"]) =>
      socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
    const { promise: ready, resolve } = Promise.withResolvers<void>();
    const pings = setInterval(() => send({ type: "ping" }), PING_MS);
    socket.onopen = () =>
      send({ type: "hello", protocol: PROTOCOL, capabilities: CAPABILITIES, token, client });
    socket.onmessage = ({ data }) => {
      const message: Protocol["server"] = JSON.parse(data);
      if (message.type === "welcome") resolve();
      if (message.type === "run.view" || message.type === "error") this.onMessage(message);
    };
    socket.onclose = ({ code }) => {
      clearInterval(pings);
      this.drop(socket, code === UNAUTHORIZED ? disconnected() : unreachable(origin));
    };
    return { socket, ready };
  }

  private onMessage(answer: RunView | Problem): void {
    const waiter = this.pending.get(answer.reply_to ?? "");
    if (!waiter) this.onPush(answer);
    else if (answer.type === "error") waiter.reject(new ServerError(answer.status, answer.message));
    else waiter.resolve(answer);
  }

  private drop(socket: WebSocket, cause: ServerError): void {
    if (this.open?.socket !== socket) return;
    this.open = undefined;
    socket.close();
    if (this.pending.size === 0) this.onLost();
    for (const waiter of this.pending.values()) waiter.reject(cause);
  }
}
