import { typedNumber } from "@/components/api/forms";
import type { BodyOf } from "@/components/api/operations";
import type { TimeLimit } from "@/components/ui/time-field";
import type { ReplayableStatus } from "@/lib/delivery/replays/schemas";

/** A bulk replay while it is being put together. Seqs are as typed, since the API is their judge. */
export interface ReplayDraft {
  endpointId: string;
  status: ReplayableStatus[];
  eventTypes: string[];
  from?: TimeLimit;
  to?: TimeLimit;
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

function seqIn(text: string): number | undefined {
  return typedNumber(text.replace(/[#,\s]/g, "")) ?? undefined;
}

/** A time that cannot be read must not pass for no limit. */
export function isReady({ endpointId, from, to }: ReplayDraft): boolean {
  return endpointId !== "" && from !== null && to !== null;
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
