import { formatOf } from "@/lib/delivery/formats/formats";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";

export interface Subscription {
  id: string;
  format: string;
  eventTypes: string[];
  phoneNumberIds: string[];
}

export interface Routable {
  type: string;
  phoneNumberId: string | null;
  onlyEndpointId: string | null;
}

export type Mismatch =
  "not_in_format" | "sample_for_another" | "type_not_subscribed" | "number_not_subscribed";

/** The one rule for who gets an event. Gives why an endpoint does not take it, or undefined when it does. */
export function mismatchOf(endpoint: Subscription, event: Routable): Mismatch | undefined {
  if (formatOf(endpoint).takes?.(event.type) === false) return "not_in_format";
  if (event.onlyEndpointId !== null)
    return event.onlyEndpointId === endpoint.id ? undefined : "sample_for_another";
  if (!matchesEventType(endpoint.eventTypes, event.type)) return "type_not_subscribed";
  const { phoneNumberIds } = endpoint;
  return phoneNumberIds.length === 0 || phoneNumberIds.includes(event.phoneNumberId ?? "")
    ? undefined
    : "number_not_subscribed";
}
