"use client";

import { RotateCcw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import { ReplayDialog } from "@/components/replays/replay-dialog";
import { BLANK_DRAFT, type ReplayDraft } from "@/components/replays/replay-draft";
import { resultOf } from "@/components/shared/delivery-status";
import { Button } from "@/components/ui/button";
import type { Delivery } from "@/lib/delivery/history/schemas";
import { REPLAYABLE_STATUSES } from "@/lib/delivery/replays/schemas";
import type { DeliveryFilterState } from "./delivery-filters";

interface DeliveryReplayActionsProps {
  delivery: Delivery;
  /** Is given the id of the new delivery. */
  onReplayed: (id: string) => void;
}

/** The inspector's two ways to replay: this one, or every failure since this one. */
export function DeliveryReplayActions({ delivery, onReplayed }: DeliveryReplayActionsProps): ReactNode {
  const [open, setOpen] = useState(false);
  const replay = useApiMutation(
    () => api.post("/v1/webhook-deliveries/{id}/replay", { path: { id: delivery.id } }),
    {
      invalidates: ["/v1/webhooks", "/v1/webhook-deliveries"],
      onSuccess: (made) => {
        if (made.status === "succeeded") toast.success("The replay was delivered.");
        else if (made.status === "failed")
          toast.error(`The replay failed with ${resultOf(made)}. It will be retried.`);
      },
    },
  );

  return (
    <>
      <Button onClick={() => setOpen(true)}>Replay every failure since this one</Button>
      <Button
        variant="primary"
        loading={replay.isPending}
        onClick={() => replay.mutate(undefined, { onSuccess: ({ id }) => onReplayed(id) })}
      >
        <RotateCcw />
        Replay now
      </Button>
      <ReplayDialog
        open={open}
        onOpenChange={setOpen}
        initial={{
          ...BLANK_DRAFT,
          endpointId: delivery.endpoint_id,
          status: ["dead", "failed"],
          fromSeq: String(delivery.event_seq),
        }}
      />
    </>
  );
}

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
