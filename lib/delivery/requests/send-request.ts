import { SECOND } from "@/lib/base/clock";
import type { Answer, ShownAnswer } from "@/lib/base/http/answer";
import { showAnswer } from "@/lib/base/http/show-answer";
import type { Services } from "@/lib/base/process/services";
import type { Transformed, TransformFailure, TransformResult } from "@/lib/delivery/transforms/schemas";
import { buildRequest, transformFor, type Payload, type Try } from "./build-request";
import type { Destination } from "./destination";

export interface SentRequest {
  startedAt: Date;
  /** Only those that cannot be made again from the delivery, with custom values masked. */
  requestHeaders: Record<string, string>;
  transformed: TransformResult | undefined;
  answer: Answer;
}

export interface Sending extends Pick<Try, "deliveryId" | "number"> {
  timeoutMs: number;
  /** On `performance.now()`. A transform that has not been run by then is not. */
  startBy: number;
  traceparent?: string;
}

const NO_ANSWER: Answer = {
  httpStatus: null,
  error: "transform_error",
  headers: null,
  excerpt: null,
  durationMs: 0,
};

/**
 * Transforms, signs and sends once, for an attempt or a test. It gives nothing if the transform came too late, and
 * rejects only for a fault of Postern's own. Neither may count as an attempt.
 */
export async function sendRequest(
  services: Services,
  destination: Destination,
  payload: Payload,
  { deliveryId, number, timeoutMs, startBy, traceparent }: Sending,
): Promise<SentRequest | undefined> {
  const run = await transformFor(services, destination, payload, startBy);
  if (run === "late") return undefined;
  const startedAt = services.clock.now();
  if (run && "error" in run)
    return { startedAt, requestHeaders: {}, transformed: { error: run.error }, answer: NO_ANSWER };
  // The process may have stood still meanwhile, and the delivery be another's by now.
  if (run && performance.now() > startBy + SECOND) return undefined;
  const transformed = run && { body: run.body, headers: run.headers };
  const attempt = { workspaceId: destination.workspaceId, deliveryId, number, startedAt, traceparent };
  const { url, headers, body, headersToKeep } = buildRequest(destination, payload, attempt, transformed);
  const answer = await services.outbound.post({ url, headers, body, timeoutMs });
  return { startedAt, requestHeaders: headersToKeep, transformed, answer };
}

/** Like `showAnswer`, with the cause if a transform failed. */
export function showOutcome(
  answer: Answer,
  transformed: Partial<TransformFailure> | Transformed | undefined,
): ShownAnswer {
  const shown = showAnswer(answer);
  const cause = transformed && "error" in transformed ? transformed.error : undefined;
  return cause ? { ...shown, explanation: `${shown.explanation} ${cause}` } : shown;
}
