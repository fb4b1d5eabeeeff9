import { BLANK_DRAFT, type ReplayDraft } from "@/components/replays/replay-draft";
import { REPLAYABLE_STATUSES } from "@/lib/delivery/replays/schemas";
import type { DeliveryFilterState } from "./delivery-filters";

type ListFilters = DeliveryFilterState["params"];

function statusesIn({ status, resolution }: ListFilters): string[] {
  return resolution.length > 0 ? ["dead"] : status.map((name) => name.toLowerCase());
}

export function draftFromFilters(filters: ListFilters): ReplayDraft {
  const { endpoint_id, event_type, from, to } = filters;
  // An event with only cancelled deliveries is what a replay calls missing.
  const wanted = statusesIn(filters).map((name) => name.replace("cancelled", "missing"));
  return {
    ...BLANK_DRAFT,
    endpointId: endpoint_id[0]?.toLowerCase() ?? "",
    status: REPLAYABLE_STATUSES.filter((name) => wanted.includes(name)),
    eventTypes: event_type,
    from,
    to,
  };
}

/** The list is of deliveries and a replay is of events, so some filters are lost or change their meaning. */
export function notesOnFilters(filters: ListFilters): string[] {
  const statuses = statusesIn(filters);
  const lost = [
    filters.http_status.length > 0 && "HTTP status",
    filters.event_id.length > 0 && "event id",
    filters.replay_id.length > 0 && "replay",
    filters.is_replay !== null && "kind",
  ].filter((name) => name !== false);
  return [
    filters.endpoint_id.length > 1 && "A replay is for one endpoint, so this starts with the list's first.",
    lost.length > 0 &&
      `A replay cannot follow the list's filter by ${new Intl.ListFormat("en").format(lost)}.`,
    statuses.includes("dead") && "Here, Dead includes dismissed deliveries and leaves out recovered ones.",
    statuses.includes("cancelled") &&
      "Cancelled has become Never sent, which also takes events from before the endpoint was added.",
    Boolean(filters.from ?? filters.to) &&
      "The times now mean when an event arrived, not when its delivery was made.",
  ].filter((note) => note !== false);
}
