import type { Answer } from "@/lib/base/http/answer";
import { joinIfSmall } from "@/lib/base/http/outbound";
import type { Services } from "@/lib/base/process/services";
import type { SendableEvent } from "@/lib/delivery/formats/format";
import { maskHeaders } from "@/lib/delivery/requests/custom-headers";
import type { Destination } from "@/lib/delivery/requests/destination";

/** A leased delivery with all that is needed to send it. */
export interface Parcel {
  deliveryId: string;
  /** Attempts made before this one. */
  attemptCount: number;
  event: SendableEvent;
  /** Undefined when the endpoint does not want it. */
  raw: Uint8Array | null | undefined;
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
  const { deliveryId, event, raw, destination } = parcel;
  const { format, secrets } = destination;
  const number = parcel.attemptCount + 1;
  const startedAt = clock.now();
  const body = joinIfSmall(format.body(event, raw));
  const signature = format.sign(secrets, { id: event.id, body, now: startedAt });
  const headers = Object.assign(
    format.headers({
      eventId: event.id,
      eventType: event.type,
      deliveryId,
      number,
      receivedAt: event.receivedAt,
      startedAt,
    }),
    destination.customHeaders,
    signature,
  );
  return {
    number,
    startedAt,
    url: destination.url.href,
    format: format.name,
    includedRaw: raw !== undefined,
    requestHeaders: Object.assign(maskHeaders(destination.customHeaders), signature),
    answer: await outbound.post({ url: destination.url, headers, body, timeoutMs }),
  };
}
