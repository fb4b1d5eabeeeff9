import { matchesEventType } from "@/lib/whatsapp/subscriptions";

export interface Subscription {
  id: string;
  eventTypes: string[];
  phoneNumberIds: string[];
}

export interface Routable {
  type: string;
  phoneNumberId: string | null;
  onlyEndpointId: string | null;
}

export type Mismatch = "sample_for_another" | "type_not_subscribed" | "number_not_subscribed";

/** Why an endpoint does not take an event, or undefined when it does. */
export function mismatchOf(endpoint: Subscription, event: Routable): Mismatch | undefined {
  if (event.onlyEndpointId !== null)
    return event.onlyEndpointId === endpoint.id ? undefined : "sample_for_another";
  if (!matchesEventType(endpoint.eventTypes, event.type)) return "type_not_subscribed";
  const { phoneNumberIds } = endpoint;
  return phoneNumberIds.length === 0 || phoneNumberIds.includes(event.phoneNumberId ?? "")
    ? undefined
    : "number_not_subscribed";
}

export function includesRaw(endpoint: { includeRaw: boolean | null; phoneNumberIds: string[] }): boolean {
  return endpoint.includeRaw ?? endpoint.phoneNumberIds.length === 0;
}
