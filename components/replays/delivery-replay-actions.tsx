"use client";

import { RotateCcw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import { resultOf } from "@/components/deliveries/delivery-status";
import { Button } from "@/components/ui/button";
import type { Delivery } from "@/lib/delivery/history/schemas";
import { ReplayDialog } from "./replay-dialog";
import { BLANK_DRAFT } from "./replay-draft";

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
