import { randomBytes } from "node:crypto";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import type { FormatName } from "./schemas";

export const BASE_HEADERS = { "Content-Type": "application/json", "User-Agent": "WhaBuzz-Webhooks/1" };

export interface AttemptFacts {
  eventId: string;
  eventType: string;
  deliveryId: string;
  number: number;
  receivedAt: Date;
  startedAt: Date;
}

/** Attempts do not store these but make them again for the inspector, so they may depend on nothing else. */
export function protocolHeaders(attempt: AttemptFacts): Record<string, string> {
  return {
    "X-WhaBuzz-Event-Id": attempt.eventId,
    "X-WhaBuzz-Event-Type": attempt.eventType,
    "X-WhaBuzz-Delivery-Id": attempt.deliveryId,
    "X-WhaBuzz-Attempt": String(attempt.number),
    "X-WhaBuzz-Received-At": attempt.receivedAt.toISOString(),
    "X-WhaBuzz-Processing-Ms": String(
      Math.max(0, attempt.startedAt.getTime() - attempt.receivedAt.getTime()),
    ),
    ...BASE_HEADERS,
  };
}

export interface SendableEvent extends StoredEvent {
  /** Loaded only for a format that needs it. */
  snapshot?: Uint8Array;
}

export interface Signable {
  /** The same on every attempt at one event. */
  id: string;
  body: readonly Uint8Array[];
  now: Date;
}

/** How an endpoint's requests look. Only `requests/build-request.ts` asks it for them. */
export interface Format {
  name: FormatName;
  /** `challenge` and `any_2xx` answer the ping. `handshake` is Meta's GET. */
  verifiedBy: "challenge" | "any_2xx" | "handshake";
  newSecret(): string;
  /** What to change, for a secret that this format cannot sign with. */
  secretProblem?(secret: string): string | undefined;
  /** Every type, if left out. */
  takes?(eventType: string): boolean;
  /** Whether `body` is given Meta's POST, if the endpoint's `include_raw` has no say in that. */
  needsRaw?: boolean;
  /** Whether `body` is given the event's snapshot, for which a delivery then waits. */
  needsSnapshot?: boolean;
  /** Must give the same bytes every time: the inspector makes them again rather than store them. */
  body(event: SendableEvent, raw: Uint8Array | null | undefined): Uint8Array[];
  /** These are not stored either. */
  headers(attempt: AttemptFacts): Record<string, string>;
  /** The signature's headers. `secrets` is newest first. */
  sign(secrets: readonly string[], request: Signable): Record<string, string>;
}

export function newSecret(): string {
  return `whsec_${randomBytes(32).toString("base64url")}`;
}
