import { joinIfSmall } from "@/lib/base/http/outbound";
import type { Services } from "@/lib/base/process/services";
import { maskHeaders } from "@/lib/delivery/formats/custom-headers";
import type { Format, SendableEvent, Signable } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";
import { runTransform, type TransformRun } from "@/lib/delivery/transforms/run-transform";
import type { Transformed } from "@/lib/delivery/transforms/schemas";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import type { Destination } from "./destination";

export const WORKSPACE_HEADER = "Postern-Workspace";

interface RawChoice {
  includeRaw: boolean | null;
  phoneNumberIds: string[];
  filter: string | null;
}

/** By default not where the endpoint takes only some events, since `raw` can show others. */
export function includesRaw(endpoint: RawChoice): boolean {
  return endpoint.includeRaw ?? (endpoint.phoneNumberIds.length === 0 && endpoint.filter === null);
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
  workspaceId: string;
  deliveryId: string;
  number: number;
  startedAt: Date;
  /** Its span, if traces are on. */
  traceparent?: string;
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
  { workspaceId, deliveryId, number, startedAt }: Try,
): Record<string, string> {
  const headers = format.headers({ eventId: id, eventType: type, deliveryId, number, receivedAt, startedAt });
  headers[WORKSPACE_HEADER] = workspaceId;
  return headers;
}

/** `headers` with those of `over` in place of any by the same name, in whatever letter case. */
export function overlaid(
  headers: Record<string, string>,
  over: Record<string, string>,
): Record<string, string> {
  const names = new Set(Object.keys(over).map((name) => name.toLowerCase()));
  return {
    ...Object.fromEntries(Object.entries(headers).filter(([name]) => !names.has(name.toLowerCase()))),
    ...over,
  };
}

/** Runs the destination's transform, if it has one. `late` means that its turn had not come by `startBy`. */
export async function transformFor(
  services: Services,
  { endpointId, workspaceId, format, transform: code }: Destination,
  payload: Payload,
  startBy: number,
): Promise<TransformRun | "late" | undefined> {
  if (code === null) return undefined;
  const job = { workspaceId, endpointId, code, startBy };
  return (await runTransform(services, job, deliveryBody(format, payload))) ?? "late";
}

/** `transformed` is what `transformFor` gave. The signature covers its bytes. */
export function buildRequest(
  destination: Destination,
  payload: Payload,
  attempt: Try,
  transformed?: Transformed,
): BuiltRequest {
  const { format } = destination;
  const request = signRequest(destination, deliveryHeaders(format, payload.event, attempt), {
    id: payload.event.id,
    body: transformed ? [Buffer.from(transformed.body)] : deliveryBody(format, payload),
    now: attempt.startedAt,
  });
  const { traceparent } = attempt;
  if (traceparent) {
    // An endpoint may have had a header of this name since before traces were turned on.
    request.headers = overlaid({ traceparent }, request.headers);
    request.headersToKeep = overlaid({ traceparent }, request.headersToKeep);
  }
  if (transformed) request.headers = overlaid(request.headers, transformed.headers);
  return request;
}
