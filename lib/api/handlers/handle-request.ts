import { Reply, StreamedReply, type Operation } from "@/lib/api/operation";
import {
  MAX_API_BODY_BYTES,
  parseInput,
  parseJsonBody,
  queryOf,
  refuseUnknownInput,
} from "@/lib/api/parse-input";
import { bodyOf, readBody } from "@/lib/api/read-body";
import {
  errorAnswer,
  forRequest,
  jsonAnswer,
  streamedResponse,
  textAnswer,
  toResponse,
  type HttpAnswer,
} from "@/lib/api/responses";
import { JsonText, PlainText } from "@/lib/base/output";
import type { Services } from "@/lib/base/process/services";
import { authorize } from "./authorize";
import { findOperation } from "./find-operation";
import { answerOnce, idempotencyKeyOf } from "./idempotency-key";

function present(operation: Operation, result: unknown): HttpAnswer {
  if (result instanceof PlainText) return textAnswer(200, result.text);
  if (result instanceof Reply)
    return jsonAnswer(result.status, operation.otherResponses?.[result.status]?.parse(result.body));
  return jsonAnswer(
    operation.status ?? 200,
    result instanceof JsonText ? result : operation.response.parse(result),
  );
}

async function respond(services: Services, request: Request, url: URL, requestId: string): Promise<Response> {
  const match = findOperation(request.method, url.pathname);
  const { operation, params } = match;
  const caller = await authorize(services, request, match);
  const key = idempotencyKeyOf(request);
  const isChange = operation.method !== "GET";
  const input = {
    query: queryOf(url),
    body: isChange ? parseJsonBody(await readBody(bodyOf(request), MAX_API_BODY_BYTES)) : undefined,
  };

  async function run(): Promise<unknown> {
    if (isChange) await refuseUnknownInput(operation, url, input.body);
    const query = operation.query && (await parseInput(operation.query, input.query));
    const body =
      operation.body &&
      (await parseInput(operation.body, input.body, (bad) => operation.moreProblems?.(caller, bad)));
    return operation.run(caller, { params, query, body, headers: request.headers });
  }

  if (key) {
    const answer = async (): Promise<HttpAnswer> => present(operation, await run());
    return toResponse(await answerOnce(caller, { key, requestId, match, input }, answer));
  }
  const result = await run();
  if (!(result instanceof StreamedReply)) return toResponse(present(operation, result));
  const [type = "application/octet-stream"] = [operation.produces].flat();
  return streamedResponse(result.status, result.body, { "Content-Type": type, ...result.headers });
}

export async function handleApiRequest(services: Services, request: Request): Promise<Response> {
  const startedAt = performance.now();
  const [requestId, ownServices] = forRequest(services);
  const url = new URL(request.url);
  const response = await respond(ownServices, request, url, requestId).catch((error: unknown) =>
    toResponse(errorAnswer(error, requestId, services.log)),
  );
  response.headers.set("X-Request-Id", requestId);
  // The query string stays out of the log: it can hold a phone number.
  ownServices.log[request.method === "GET" ? "debug" : "info"](
    {
      method: request.method,
      path: url.pathname,
      status: response.status,
      duration_ms: Math.round(performance.now() - startedAt),
    },
    "API request",
  );
  return response;
}
