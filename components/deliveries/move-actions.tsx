"use client";

import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useInvalidate } from "@/components/api/use-api";
import { isUnfinished } from "@/components/shared/delivery-status";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Link } from "@/components/ui/link";
import type { Delivery } from "@/lib/delivery/history/schemas";
import { describeOutcome } from "./describe-outcome";

const CHANGED = ["/v1/webhooks", "/v1/webhook-deliveries", "/v1/events"] as const;

/** A delivery that ended by itself needs nothing more, so that is news and no failure. */
function tellIfEnded(error: unknown): void {
  if (!(error instanceof ApiError) || error.status !== 409 || !error.details.status) throw error;
  toast.info("That delivery has ended meanwhile, so nothing was changed.");
}

async function retryNow(id: string): Promise<void> {
  await api.post("/v1/webhook-deliveries/{id}/retry", { path: { id } }).then((delivery) => {
    const isHeld = delivery.waiting_for === "resume" || delivery.waiting_for === "verification";
    if (isHeld) toast.warning(describeOutcome(delivery).detail);
    else toast.success("Its next attempt is due now.");
  }, tellIfEnded);
}

interface MoveActionsProps {
  delivery: Delivery;
  onSelect: (id: string) => void;
}

/** Retries or cancels an unfinished delivery, or the one at the front of its line. */
export function MoveActions({ delivery, onSelect }: MoveActionsProps): ReactNode {
  const { id, blocked_by: front } = delivery;
  const canOperate = useCan("operate");
  const invalidate = useInvalidate();
  const retry = useApiMutation(retryNow, { invalidates: [...CHANGED] });
  // Held from the press on, since another delivery can reach the front while the question is open.
  const [toCancel, setToCancel] = useState<string>();

  async function cancel(): Promise<void> {
    await api
      .post("/v1/webhook-deliveries/{id}/cancel", { path: { id: toCancel ?? "" } })
      .then(() => toast.success("The delivery is cancelled."), tellIfEnded);
    await invalidate(...CHANGED);
  }

  const retryButton = (
    <Button size="sm" loading={retry.isPending} onClick={() => retry.mutate(front ?? id)}>
      {front ? "Retry that one now" : "Retry now"}
    </Button>
  );

  return (
    <>
      {front && (
        <Callout
          tone="accent"
          title="It is behind another delivery"
          action={
            canOperate && (
              <>
                {retryButton}
                <Button size="sm" onClick={() => setToCancel(front)}>
                  Cancel that one
                </Button>
              </>
            )
          }
        >
          The line moves on when{" "}
          <Link
            href={`/deliveries?delivery=${front}`}
            className="link"
            onNavigate={(navigation) => {
              // Keeps the list's filters.
              navigation.preventDefault();
              onSelect(front);
            }}
          >
            the one at its front
          </Link>{" "}
          succeeds, dies or is cancelled.
        </Callout>
      )}
      {canOperate && isUnfinished(delivery) && (
        <div className="flex flex-wrap gap-2">
          {!front && retryButton}
          <Button size="sm" onClick={() => setToCancel(id)}>
            Cancel this delivery
          </Button>
        </div>
      )}
      <ConfirmDialog
        danger
        open={toCancel !== undefined}
        onOpenChange={() => setToCancel(undefined)}
        title={toCancel === id ? "Cancel this delivery?" : "Cancel the delivery at the front?"}
        description="Postern stops trying it, and any that wait behind it move on. Its event stays in the log, and can be replayed."
        confirmLabel="Cancel the delivery"
        dismissLabel="Keep it"
        onConfirm={cancel}
      />
    </>
  );
}
