import type { BodyOf } from "@/components/api/operations";
import { typedNumber } from "@/components/api/use-submit";
import type { DeliveryFilterState } from "@/components/deliveries/use-delivery-filters";
import { REPLAYABLE_STATUSES, type ReplayableStatus } from "@/lib/delivery/replays/schemas";

/** A bulk replay while it is being put together. Seqs are as typed, since the API is their judge. */
export interface ReplayDraft {
  endpointId: string;
  status: ReplayableStatus[];
  eventTypes: string[];
  from?: string;
  to?: string;
  fromSeq: string;
  toSeq: string;
}

export const STATUS_LABELS: Record<ReplayableStatus, string> = {
  dead: "Dead",
  failed: "Retrying",
  pending: "Pending",
  succeeded: "Succeeded",
  missing: "Never sent",
};

export const BLANK_DRAFT: ReplayDraft = {
  endpointId: "",
  status: ["dead"],
  eventTypes: [],
  fromSeq: "",
  toSeq: "",
};

type ListFilters = DeliveryFilterState["params"];

export function draftFromFilters({ endpoint_id, status, event_type, from, to }: ListFilters): ReplayDraft {
  // An event with only cancelled deliveries is what a replay calls missing.
  const wanted = status.map((name) => name.toLowerCase().replace("cancelled", "missing"));
  return {
    ...BLANK_DRAFT,
    endpointId: endpoint_id[0]?.toLowerCase() ?? "",
    status: REPLAYABLE_STATUSES.filter((name) => wanted.includes(name)),
    eventTypes: event_type,
    from,
    to,
  };
}

/** A sentence on the list's filters that a replay cannot follow, if there are any. */
export function noteOnFilters(filters: ListFilters): string | undefined {
  const left = [
    filters.endpoint_id.length > 1 && "the other endpoints",
    filters.http_status.length > 0 && "HTTP status",
    filters.event_id.length > 0 && "event id",
    (filters.replay_id.length > 0 || filters.is_replay !== null) && "replays",
  ].filter((name) => name !== false);
  return left.length > 0
    ? `A replay cannot follow the list's filter by ${new Intl.ListFormat("en").format(left)}.`
    : undefined;
}

function seqIn(text: string): number | undefined {
  return typedNumber(text.replace(/[#,\s]/g, "")) ?? undefined;
}

export function requestOf({
  status,
  eventTypes,
  from,
  to,
  fromSeq,
  toSeq,
}: ReplayDraft): BodyOf<"post", "/v1/webhooks/{id}/replay"> {
  return {
    status: status.length > 0 ? status : undefined,
    event_types: eventTypes.length > 0 ? eventTypes : undefined,
    from,
    to,
    from_seq: seqIn(fromSeq),
    to_seq: seqIn(toSeq),
  };
}
