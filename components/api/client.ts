import createClient from "openapi-fetch";
import { forgetLostRequests, sendOnce } from "./idempotency";
import type { AnswerOf, CallArguments, Method, PathOf, RequestOf } from "./operations";
import { fetchOrThrow } from "./transport";
import { queryString } from "./urls";
import { currentWorkspaceId } from "./workspace";

type AnyOperation = { parameters: object; requestBody?: { content: { "application/json": unknown } } };

// openapi-fetch's own signatures let an unknown parameter or field through, so those of `api` stand in for them.
const client = createClient<Record<string, Record<Method, AnyOperation>>>({
  fetch: fetchOrThrow,
  querySerializer: queryString,
  cache: "no-store",
});

interface CallOptions {
  signal?: AbortSignal;
  /** Another workspace than this tab's. With null, the server takes the first that the person joined. */
  workspaceId?: string | null;
  /** For a POST that changes nothing, such as a dry run. It gets no key, since a stored answer would be old. */
  onlyReads?: boolean;
}

type Call<Verb extends Method, Format extends "json" | "text"> = <Path extends PathOf<Verb>, Given>(
  path: Path,
  ...request: CallArguments<Given, RequestOf<Verb, Path>, CallOptions>
) => Promise<Format extends "text" ? string : AnswerOf<Verb, Path>>;

function call<Verb extends Method, Format extends "json" | "text">(
  verb: Verb,
  format: Format,
): Call<Verb, Format> {
  async function send(
    path: string,
    { body, ...params }: { body?: unknown } = {},
    { signal, workspaceId = currentWorkspaceId(), onlyReads = verb === "get" }: CallOptions = {},
  ): Promise<unknown> {
    async function request(key?: string): Promise<unknown> {
      const headers = { "Postern-Workspace": workspaceId, "Idempotency-Key": key };
      const parseAs = format === "text" ? "arrayBuffer" : "json";
      const init = { signal, headers, params, body, parseAs };
      const { data } = await client.request<Method, string, object>(verb, path, init);
      if (!onlyReads) forgetLostRequests();
      // Unlike `Response.text`, this keeps a byte order mark, which a signature covers.
      return format === "text"
        ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(data as ArrayBuffer | undefined)
        : data;
    }
    const needsKey = verb === "post" && !onlyReads;
    return needsKey ? sendOnce(JSON.stringify([workspaceId, path, params, body]), request) : request();
  }
  return send as Call<Verb, Format>;
}

/**
 * The public API, as the signed-in user. Every call rejects with an `ApiError`. A POST that is sent
 * again after a lost answer takes effect once.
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
