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

/** Why an endpoint does not take an event, or undefined when it does. */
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
