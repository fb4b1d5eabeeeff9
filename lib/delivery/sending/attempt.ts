import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import type { Answer } from "@/lib/base/http/answer";
import { isSuccess } from "@/lib/base/http/attempt-errors";
import type { Services } from "@/lib/base/process/services";
import type { OpenSpan } from "@/lib/base/process/tracing";
import type { Payload } from "@/lib/delivery/requests/build-request";
import type { Destination } from "@/lib/delivery/requests/destination";
import { sendRequest, type SentRequest } from "@/lib/delivery/requests/send-request";
import { attemptTimeoutMs, START_WITHIN_MS } from "./lease-terms";

/** The endpoint's, as they were at the lease. */
export type AttemptRules = Pick<EndpointRow, "timeoutMs" | "noRetryStatuses" | "transformVersion">;

/** A leased delivery with all that is needed to send it. */
export interface Parcel extends Payload {
  deliveryId: string;
  /** Attempts made before this one. */
  attemptCount: number;
  destination: Destination;
  rules: AttemptRules;
  /** On `performance.now()`. */
  leasedAt: number;
  /** The span of the POST that brought the event. */
  traceparent: string | null;
}

export interface MadeAttempt extends SentRequest {
  number: number;
  url: string;
  format: string;
  includedRaw: boolean;
  /** `refused` is one of `no_retry_statuses`. Only `succeeded` and `failed` say anything of the receiver's health. */
  verdict: "succeeded" | "failed" | "refused" | "untransformed";
  transformVersion: number;
}

function verdictOf({ httpStatus, error }: Answer, { noRetryStatuses }: AttemptRules): MadeAttempt["verdict"] {
  if (isSuccess(httpStatus)) return "succeeded";
  if (error === "transform_error") return "untransformed";
  return httpStatus !== null && noRetryStatuses.includes(httpStatus) ? "refused" : "failed";
}

/** Of the URL it names only the host, since a path can be a secret. */
function endSpan(span: OpenSpan, parcel: Parcel, { httpStatus, error }: Answer): void {
  const { destination, event } = parcel;
  span.end(
    {
      "http.request.method": "POST",
      "http.response.status_code": httpStatus ?? undefined,
      "server.address": destination.url.hostname,
      "postern.workspace.id": destination.workspaceId,
      "postern.endpoint.id": destination.endpointId,
      "postern.event.id": event.id,
      "postern.event.type": event.type,
      "postern.delivery.id": parcel.deliveryId,
      "postern.attempt": parcel.attemptCount + 1,
    },
    isSuccess(httpStatus) ? undefined : (error ?? String(httpStatus)),
  );
}

/** Gives nothing if it could not start within the lease's terms. Rejects only for a fault of Postern's own. */
export async function makeAttempt(services: Services, parcel: Parcel): Promise<MadeAttempt | undefined> {
  const { deliveryId, destination, rules } = parcel;
  const number = parcel.attemptCount + 1;
  const timeoutMs = attemptTimeoutMs(rules, number);
  const startBy = parcel.leasedAt + START_WITHIN_MS;
  const span = services.tracing?.start("POST delivery", "CLIENT", parcel.traceparent);
  const sending = { deliveryId, number, timeoutMs, startBy, traceparent: span?.traceparent };
  const sent = await sendRequest(services, destination, parcel, sending);
  if (!sent) return undefined;
  if (span) endSpan(span, parcel, sent.answer);
  const { startedAt, requestHeaders, transformed, answer } = sent;
  return {
    startedAt,
    requestHeaders,
    transformed,
    answer,
    number,
    url: destination.url.href,
    format: destination.format.name,
    includedRaw: parcel.raw !== undefined,
    verdict: verdictOf(answer, rules),
    transformVersion: rules.transformVersion,
  };
}
