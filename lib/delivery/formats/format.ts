import type { StoredEvent } from "@/lib/log/events/envelope";
import type { AttemptFacts } from "./protocol-headers";
import type { FormatName } from "./schemas";

export interface SendableEvent extends StoredEvent {
  receivedAt: Date;
  /** Loaded only for a format that needs it. */
  snapshot?: Uint8Array;
}

export interface Signable {
  /** The same on every attempt at one event. */
  id: string;
  body: readonly Uint8Array[];
  now: Date;
}

/** How an endpoint's requests look. Attempts, pings, test sends and the inspector all go through it. */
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
