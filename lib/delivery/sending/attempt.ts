import type { Answer } from "@/lib/base/http/answer";
import type { Services } from "@/lib/base/process/services";
import { buildRequest, type Payload } from "@/lib/delivery/requests/build-request";
import type { Destination } from "@/lib/delivery/requests/destination";

/** A leased delivery with all that is needed to send it. */
export interface Parcel extends Payload {
  deliveryId: string;
  /** Attempts made before this one. */
  attemptCount: number;
  destination: Destination;
}

export interface MadeAttempt {
  number: number;
  startedAt: Date;
  url: string;
  format: string;
  includedRaw: boolean;
  /** Only those that cannot be made again from the delivery, with custom values masked. */
  requestHeaders: Record<string, string>;
  answer: Answer;
}

/** Signs and sends once. Rejects only for a fault of Postern's own, which must not count as an attempt. */
export async function makeAttempt(
  { clock, outbound }: Services,
  parcel: Parcel,
  timeoutMs: number,
): Promise<MadeAttempt> {
  const { deliveryId, destination } = parcel;
  const number = parcel.attemptCount + 1;
  const startedAt = clock.now();
  const { url, headers, body, headersToKeep } = buildRequest(destination, parcel, {
    deliveryId,
    number,
    startedAt,
  });
  return {
    number,
    startedAt,
    url: url.href,
    format: destination.format.name,
    includedRaw: parcel.raw !== undefined,
    requestHeaders: headersToKeep,
    answer: await outbound.post({ url, headers, body, timeoutMs }),
  };
}
