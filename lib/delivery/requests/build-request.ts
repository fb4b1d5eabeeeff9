import { joinIfSmall } from "@/lib/base/http/outbound";
import type { Format, SendableEvent, Signable } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { maskHeaders } from "./custom-headers";
import type { Destination } from "./destination";

interface RawChoice {
  includeRaw: boolean | null;
  phoneNumberIds: string[];
}

export function includesRaw(endpoint: RawChoice): boolean {
  return endpoint.includeRaw ?? endpoint.phoneNumberIds.length === 0;
}

/** Whether Meta's POST must be loaded to make this endpoint's bodies. */
export function needsRaw(endpoint: RawChoice & { format: string }): boolean {
  return formatOf(endpoint).needsRaw ?? includesRaw(endpoint);
}

/** An event with all that its request can be made of. */
export interface Payload {
  event: SendableEvent;
  /** Undefined when the endpoint does not want it. */
  raw: Uint8Array | null | undefined;
}

/** Which try of which delivery a request is. */
export interface Try {
  deliveryId: string;
  number: number;
  startedAt: Date;
}

export interface BuiltRequest {
  url: URL;
  headers: Record<string, string>;
  body: readonly Uint8Array[];
  /** The headers that `deliveryHeaders` cannot make again, with custom values masked. */
  headersToKeep: Record<string, string>;
}

/** Every POST to an endpoint is finished here: an attempt, a test send or a ping. `headers` is added to. */
export function signRequest(
  { url, format, secrets, previous, customHeaders }: Destination,
  headers: Record<string, string>,
  signable: Signable,
): BuiltRequest {
  const signature = Object.assign(
    format.sign(secrets, signable),
    previous?.format.sign(previous.secrets, signable),
  );
  return {
    url,
    body: signable.body,
    headers: Object.assign(headers, customHeaders, signature),
    headersToKeep: Object.assign(maskHeaders(customHeaders), signature),
  };
}

/** The same bytes every time, so the inspector makes them again rather than store them. */
export function deliveryBody(format: Format, { event, raw }: Payload): readonly Uint8Array[] {
  return joinIfSmall(format.body(event, raw));
}

/** These are not stored either. */
export function deliveryHeaders(
  format: Format,
  { id, type, receivedAt }: Pick<StoredEvent, "id" | "type" | "receivedAt">,
  { deliveryId, number, startedAt }: Try,
): Record<string, string> {
  return format.headers({ eventId: id, eventType: type, deliveryId, number, receivedAt, startedAt });
}

export function buildRequest(destination: Destination, payload: Payload, attempt: Try): BuiltRequest {
  const { format } = destination;
  return signRequest(destination, deliveryHeaders(format, payload.event, attempt), {
    id: payload.event.id,
    body: deliveryBody(format, payload),
    now: attempt.startedAt,
  });
}
