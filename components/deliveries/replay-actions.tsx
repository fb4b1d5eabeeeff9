"use client";

import { RotateCcw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { isOutOfReach } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useApiMutation, useApiQuery } from "@/components/api/use-api";
import { ReplayDialog } from "@/components/replays/replay-dialog";
import { BLANK_DRAFT } from "@/components/replays/replay-draft";
import { resultOf } from "@/components/shared/delivery-status";
import { useEndpoint } from "@/components/shared/endpoints";
import { Button } from "@/components/ui/button";
import type { Delivery } from "@/lib/delivery/history/schemas";

interface DeliveryReplayActionsProps {
  delivery: Delivery;
  /** Is given the id of the new delivery. */
  onReplayed: (id: string) => void;
}

/** Why a delivery cannot be replayed, if it cannot. */
function useObstacle({ endpoint_id, event_id }: Delivery): string | undefined {
  const endpoint = useEndpoint(endpoint_id);
  const event = useApiQuery(
    "/v1/events/{id}",
    { path: { id: event_id }, query: { include_raw: false } },
    { gcTime: 0 },
  );
  if (isOutOfReach(endpoint.error)) return "No replay is possible: the endpoint has been deleted.";
  if (event.data?.erased || isOutOfReach(event.error))
    return "No replay is possible: the event's content has expired or been erased.";
  return undefined;
}

/** The inspector's two ways to replay: this one, or every failure since this one. */
export function DeliveryReplayActions({ delivery, onReplayed }: DeliveryReplayActionsProps): ReactNode {
  const [open, setOpen] = useState(false);
  const obstacle = useObstacle(delivery);
  const replay = useApiMutation(
    () => api.post("/v1/webhook-deliveries/{id}/replay", { path: { id: delivery.id } }),
    {
      invalidates: ["/v1/webhooks", "/v1/webhook-deliveries", "/v1/events"],
      onSuccess: (made) => {
        if (made.status === "succeeded") toast.success("The replay was delivered.");
        else if (made.status === "failed")
          toast.error(`The replay failed with ${resultOf(made)}. It will be retried.`);
      },
    },
  );

  if (obstacle) return <p className="mr-auto text-muted">{obstacle}</p>;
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
