import { ApiError } from "./api-error";
import { currentWorkspaceId } from "./workspace";

type QueryValue = string | number | boolean | null | undefined;
export type QueryParams = Record<string, QueryValue | readonly QueryValue[]>;

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

/** Adds a query to an API path or a console link. Empty values are left out, and a list is repeated. */
export function withQuery(path: string, params: QueryParams = {}): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(params)) {
    for (const value of [values].flat()) {
      if (value !== undefined && value !== null && value !== "") query.append(name, String(value));
    }
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

async function request(
  method: string,
  url: string,
  body?: unknown,
  { signal, headers: given }: RequestInit = {},
): Promise<Response> {
  const headers = new Headers(given);
  const workspaceId = currentWorkspaceId();
  if (workspaceId) headers.set("Postern-Workspace", workspaceId);
  if (body !== undefined) headers.set("Content-Type", "application/json");

  const response = await fetch(url, {
    method,
    headers,
    signal,
    body: JSON.stringify(body),
    cache: "no-store",
  }).catch((cause: unknown) => {
    if (signal?.aborted) throw cause;
    throw new ApiError(
      0,
      "unavailable",
      "Postern did not answer. Check your connection, and that it is running.",
    );
  });
  if (response.ok) return response;
  throw await ApiError.from(response);
}

async function json<Result>(pending: Promise<Response>): Promise<Result> {
  const response = await pending;
  return response.status === 204 ? (undefined as Result) : response.json();
}

/** The public API, as the signed-in user. Every call rejects with an `ApiError`. */
export const api = {
  get: <Result>(path: string, params?: QueryParams, signal?: AbortSignal): Promise<Result> =>
    json(request("GET", withQuery(path, params), undefined, { signal })),
  /** The answer as it was sent, since parsing rounds Meta's long numbers. */
  text: async (path: string, params?: QueryParams, signal?: AbortSignal): Promise<string> =>
    (await request("GET", withQuery(path, params), undefined, { signal })).text(),
  post: <Result>(path: string, body: unknown = {}, headers?: HeadersInit): Promise<Result> =>
    json(request("POST", path, body, { headers })),
  patch: <Result>(path: string, body: unknown): Promise<Result> => json(request("PATCH", path, body)),
  delete: <Result = void>(path: string): Promise<Result> => json(request("DELETE", path)),
};
