import { formatOf } from "@/lib/delivery/formats/formats";
import { envelopeValue } from "@/lib/log/events/envelope";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";
import { storedFilter } from "./filter";

export interface Subscription {
  id: string;
  format: string;
  eventTypes: string[];
  phoneNumberIds: string[];
  /** JSON text. */
  filter: string | null;
}

export type Routable = Pick<StoredEvent, "type" | "phoneNumberId" | "onlyEndpointId">;

export const MISMATCHES = {
  not_in_format: "The endpoint's format carries only events that came from Meta.",
  sample_for_another: "This sample was sent to one other endpoint alone.",
  type_not_subscribed: "The endpoint does not subscribe to this event type.",
  number_not_subscribed: "The endpoint is limited to other phone numbers.",
  filtered_out: "The endpoint's filter does not match this event.",
};

export type Mismatch = keyof typeof MISMATCHES;

/** Parsed once, however many endpoints have a filter. */
const envelopes = new WeakMap<StoredEvent, unknown>();

export function passesFilter(filter: string | null, event: StoredEvent): boolean {
  if (filter === null) return true;
  if (!envelopes.has(event)) envelopes.set(event, envelopeValue(event));
  return storedFilter(filter)(envelopes.get(event));
}

/** The part of `mismatchOf` that needs no content, by which a replay passes over most events unread. */
export function mismatchOfLabel(endpoint: Subscription, event: Routable): Mismatch | undefined {
  if (formatOf(endpoint).takes?.(event.type) === false) return "not_in_format";
  if (event.onlyEndpointId !== null)
    return event.onlyEndpointId === endpoint.id ? undefined : "sample_for_another";
  if (!matchesEventType(endpoint.eventTypes, event.type)) return "type_not_subscribed";
  const { phoneNumberIds } = endpoint;
  return phoneNumberIds.length === 0 || phoneNumberIds.includes(event.phoneNumberId ?? "")
    ? undefined
    : "number_not_subscribed";
}

/** The one rule for who gets an event. Gives why an endpoint does not take it, or undefined when it does. */
export function mismatchOf(endpoint: Subscription, event: StoredEvent): Mismatch | undefined {
  const isMeantForIt = event.onlyEndpointId !== null;
  return (
    mismatchOfLabel(endpoint, event) ??
    (isMeantForIt || passesFilter(endpoint.filter, event) ? undefined : "filtered_out")
  );
}
