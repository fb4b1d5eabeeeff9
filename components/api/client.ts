import createClient from "openapi-fetch";
import { ApiError } from "./api-error";
import type { AnswerOf, CallArguments, Method, PathOf, RequestOf } from "./operations";
import { queryString } from "./urls";
import { currentWorkspaceId } from "./workspace";

async function fetchOrThrow(request: Request): Promise<Response> {
  const workspaceId = currentWorkspaceId();
  if (workspaceId) request.headers.set("Postern-Workspace", workspaceId);

  const response = await fetch(request).catch((cause: unknown) => {
    if (request.signal.aborted) throw cause;
    throw new ApiError(
      0,
      "unavailable",
      "Postern did not answer. Check your connection, and that it is running.",
    );
  });
  if (response.ok) return response;
  throw await ApiError.from(response);
}

type AnyOperation = { parameters: object; requestBody?: { content: { "application/json": unknown } } };

// openapi-fetch's own signatures let an unknown parameter or field through, so those of `api` stand in for them.
const client = createClient<Record<string, Record<Method, AnyOperation>>>({
  fetch: fetchOrThrow,
  querySerializer: queryString,
  cache: "no-store",
});

interface CallOptions {
  signal?: AbortSignal;
}

type Call<Verb extends Method, Format extends "json" | "text"> = <Path extends PathOf<Verb>, Given>(
  path: Path,
  ...request: CallArguments<Given, RequestOf<Verb, Path>, CallOptions>
) => Promise<Format extends "text" ? string : AnswerOf<Verb, Path>>;

function call<Verb extends Method, Format extends "json" | "text">(
  verb: Verb,
  parseAs: Format,
): Call<Verb, Format> {
  async function send(
    path: string,
    { body, ...params }: { body?: unknown } = {},
    options?: CallOptions,
  ): Promise<unknown> {
    return (await client.request<Method, string, object>(verb, path, { ...options, params, body, parseAs }))
      .data;
  }
  return send as Call<Verb, Format>;
}

/**
 * The public API, as the signed-in user. Every call rejects with an `ApiError`.
 *
 *     await api.patch("/v1/webhooks/{id}", { path: { id }, body: { status: "disabled" } });
 */
export const api = {
  get: call("get", "json"),
  /** The answer as it was sent, since parsing rounds Meta's long numbers. */
  getText: call("get", "text"),
  post: call("post", "json"),
  patch: call("patch", "json"),
  delete: call("delete", "json"),
};
