import type { Logger } from "@/lib/base/config/logger";
import type { ErrorCode } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { JsonText } from "@/lib/base/output";
import { asRefusal } from "@/lib/base/process/as-refusal";
import type { Services } from "@/lib/base/process/services";

/** A new request's id, and services whose log puts it on every line. */
export function forRequest(services: Services): [requestId: string, services: Services] {
  const requestId = newId("req", services.clock.now());
  return [requestId, { ...services, log: services.log.child({ request_id: requestId }) }];
}

export const STATUS_OF_ERROR: Record<ErrorCode, number> = {
  invalid_json: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  limit_reached: 409,
  payload_too_large: 413,
  validation_failed: 422,
  webhook_verify_failed: 422,
  upgrade_required: 426,
  rate_limited: 429,
  internal_error: 500,
  meta_error: 502,
  unavailable: 503,
};

/** An HTTP answer that belongs to neither Node's server nor the Fetch API, since both send it. */
export interface HttpAnswer {
  status: number;
  headers: Record<string, string>;
  body: Buffer<ArrayBuffer>;
}

const COMMON_HEADERS = { "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff" };

export function jsonAnswer(status: number, body: unknown, headers: Record<string, string> = {}): HttpAnswer {
  return {
    status,
    headers: { ...COMMON_HEADERS, "Content-Type": "application/json", ...headers },
    body: body instanceof JsonText ? Buffer.concat(body.parts) : Buffer.from(JSON.stringify(body)),
  };
}

export function textAnswer(status: number, text: string): HttpAnswer {
  return {
    status,
    headers: { ...COMMON_HEADERS, "Content-Type": "text/plain; charset=utf-8" },
    body: Buffer.from(text),
  };
}

export function streamedResponse(
  status: number,
  body: ReadableStream<Uint8Array>,
  headers: Record<string, string>,
): Response {
  // A file can be a stranger's HTML or SVG, which must not run as the console's origin.
  const response = new Response(body, {
    status,
    headers: { ...COMMON_HEADERS, "Content-Security-Policy": "sandbox" },
  });
  for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
  return response;
}

export function errorAnswer(error: unknown, requestId: string, log: Logger): HttpAnswer {
  const { code, message, details } = asRefusal(error, log, { request_id: requestId });
  const headers: Record<string, string> = { "X-Request-Id": requestId };
  if (typeof details.retry_after_seconds === "number")
    headers["Retry-After"] = String(details.retry_after_seconds);
  if (code === "unauthorized") headers["WWW-Authenticate"] = "Bearer";
  if (Array.isArray(details.allowed_methods)) headers.Allow = details.allowed_methods.join(", ");
  return jsonAnswer(
    STATUS_OF_ERROR[code],
    { error: { code, message, details, request_id: requestId } },
    headers,
  );
}

export function toResponse({ status, headers, body }: HttpAnswer): Response {
  return new Response(body, { status, headers });
}
