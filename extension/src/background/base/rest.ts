/** The client for the server's REST API. */
import { t } from "../../shared/i18n";
import { type Account, state } from "./store";

const TIMEOUT_MS = 30_000;

/** A failed request. Its status is 0 if the server did not answer. */
export class ServerError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Whether the request itself may be fine, and worth sending again. */
  get isRetryable(): boolean {
    return [0, 401, 429].includes(this.status) || this.status >= 500;
  }
}

export const unreachable = (origin: string) =>
  new ServerError(0, t("Stepmark cannot be reached at {origin}.", { origin }));
export const disconnected = () => new ServerError(401, t("Connect the extension in the portal."));

export function requireAccount(): Account {
  if (!state.account) throw disconnected();
  return state.account;
}

type Credentials = Pick<Account, "origin" | "token">;

/** Send an authenticated request to `path`, which is relative to the server's root. */
export async function request(
  path: string,
  body?: object,
  { origin, token }: Credentials = requireAccount(),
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
  credentials: Credentials = requireAccount(),
  method?: string,
): Promise<T> {
  const response = await request(`/api/v1/${path}`, body, credentials, method);
  const data = await response.json().catch(() => undefined);
  if (response.status === 204 || (response.ok && data)) return data;
  // A response without our `detail` comes from a proxy. Only its 413 says anything about the request.
  if (!data?.detail && response.status !== 413) throw unreachable(credentials.origin);
  throw new ServerError(response.status, data?.detail ?? t("The request is too large."));
}

/** Delete a resource. A 404 counts as success. */
export async function remove(path: string): Promise<void> {
  const response = await request(`/api/v1/${path}`, undefined, requireAccount(), "DELETE");
  if (response.ok || response.status === 404) return;
  const data = await response.json().catch(() => undefined);
  throw data?.detail ? new ServerError(response.status, data.detail) : unreachable(requireAccount().origin);
}

export async function listAll<T>(path: string, filters: Record<string, string> = {}): Promise<T[]> {
  const rows: T[] = [];
  let query: string | undefined = `?${new URLSearchParams({ ...filters, limit: "200" })}`;
  while (query) {
    const page: { results: T[]; next: string | null } = await api(path + query);
    rows.push(...page.results);
    query = page.next ? new URL(page.next).search : undefined;
  }
  return rows;
}
