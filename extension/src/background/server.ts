/** The REST API. */
import { type Account, state } from "./store";

const TIMEOUT_MS = 30_000;

/** With status 0 if there was no answer. */
export class ServerError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** It says nothing against the request, which may be sent again. */
  get mayPass(): boolean {
    return [0, 401, 429].includes(this.status) || this.status >= 500;
  }
}

export const unreachable = (origin: string) => new ServerError(0, `Stepmark cannot be reached at ${origin}.`);
export const disconnected = () => new ServerError(401, "Connect the extension in the portal.");

export function account(): Account {
  if (!state.account) throw disconnected();
  return state.account;
}

type Credentials = Pick<Account, "origin" | "token">;

/** `path` is from the server's root. */
export async function request(
  path: string,
  body?: object,
  { origin, token }: Credentials = account(),
  method = body ? "POST" : "GET",
): Promise<Response> {
  const response = await fetch(origin + path, {
    method,
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined);
  if (!response) throw unreachable(origin);
  if (response.status === 401) throw disconnected();
  return response;
}

export async function api<T>(
  path: string,
  body?: object,
  credentials: Credentials = account(),
  method?: string,
): Promise<T> {
  const response = await request(`/api/v1/${path}`, body, credentials, method);
  const answer = await response.json().catch(() => undefined);
  if (response.status === 204 || (response.ok && answer)) return answer;
  // Without our error in it, the answer is a proxy's, and says nothing about the request but its size.
  if (!answer?.detail && response.status !== 413) throw unreachable(credentials.origin);
  throw new ServerError(response.status, answer?.detail ?? "The request is too large.");
}

/** What is gone already counts as removed. */
export async function remove(path: string): Promise<void> {
  const response = await request(`/api/v1/${path}`, undefined, account(), "DELETE");
  if (response.ok || response.status === 404) return;
  const answer = await response.json().catch(() => undefined);
  throw answer?.detail ? new ServerError(response.status, answer.detail) : unreachable(account().origin);
}

export async function everyPageOf<T>(path: string, filters: Record<string, string> = {}): Promise<T[]> {
  const rows: T[] = [];
  let query: string | undefined = `?${new URLSearchParams({ ...filters, limit: "200" })}`;
  while (query) {
    const page: { results: T[]; next: string | null } = await api(path + query);
    rows.push(...page.results);
    query = page.next ? new URL(page.next).search : undefined;
  }
  return rows;
}
