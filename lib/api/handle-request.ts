import { newId } from "@/lib/core/ids";
import { JsonText } from "@/lib/core/output";
import type { Services } from "@/lib/infra/services";
import { authorize } from "./authorize";
import { findOperation } from "./find-operation";
import { type Operation, Reply } from "./operation";
import { MAX_API_BODY_BYTES, parseInput, parseJsonBody, queryOf } from "./parse-input";
import { bodyOf, readBody } from "./read-body";
import { errorAnswer, type HttpAnswer, jsonAnswer, toResponse } from "./responses";

function present(operation: Operation, result: unknown): HttpAnswer {
  if (result instanceof Reply)
    return jsonAnswer(result.status, operation.otherResponses?.[result.status]?.parse(result.body));
  return jsonAnswer(
    operation.status ?? 200,
    result instanceof JsonText ? result : operation.response.parse(result),
  );
}

async function answer(services: Services, request: Request, url: URL): Promise<HttpAnswer> {
  const { operation, params } = findOperation(request.method, url.pathname);
  const context = await authorize(services, request, operation.access);
  const query = operation.query && (await parseInput(operation.query, queryOf(url)));
  const body =
    operation.body &&
    (await parseInput(
      operation.body,
      parseJsonBody(await readBody(bodyOf(request), MAX_API_BODY_BYTES)),
      (input) => operation.moreProblems?.(context, input),
    ));
  return present(operation, await operation.run(context, { params, query, body }));
}

export async function handleApiRequest(services: Services, request: Request): Promise<Response> {
  const startedAt = performance.now();
  const requestId = newId("req", services.clock.now());
  const log = services.log.child({ request_id: requestId });
  const url = new URL(request.url);
  const result = await answer({ ...services, log }, request, url).catch((error: unknown) =>
    errorAnswer(error, requestId, services.log),
  );
  // The query string stays out of the log: it can hold a phone number.
  log[request.method === "GET" ? "debug" : "info"](
    {
      method: request.method,
      path: url.pathname,
      status: result.status,
      duration_ms: Math.round(performance.now() - startedAt),
    },
    "API request",
  );
  return toResponse({ ...result, headers: { ...result.headers, "X-Request-Id": requestId } });
}
