import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import type { Answer } from "@/lib/base/http/answer";
import { isSuccess } from "@/lib/base/http/attempt-errors";
import type { Services } from "@/lib/base/process/services";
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

/** Gives nothing if it could not start within the lease's terms. Rejects only for a fault of Postern's own. */
export async function makeAttempt(services: Services, parcel: Parcel): Promise<MadeAttempt | undefined> {
  const { deliveryId, destination, rules } = parcel;
  const number = parcel.attemptCount + 1;
  const timeoutMs = attemptTimeoutMs(rules, number);
  const startBy = parcel.leasedAt + START_WITHIN_MS;
  const sent = await sendRequest(services, destination, parcel, { deliveryId, number, timeoutMs, startBy });
  if (!sent) return undefined;
  return Object.assign(sent, {
    number,
    url: destination.url.href,
    format: destination.format.name,
    includedRaw: parcel.raw !== undefined,
    verdict: verdictOf(sent.answer, rules),
    transformVersion: rules.transformVersion,
  });
}
