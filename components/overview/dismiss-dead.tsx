"use client";

import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";

export function DismissDead({ endpointId }: { endpointId: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const invalidate = useInvalidate();
  return (
    <>
      <Button variant="ghost" onClick={() => setOpen(true)}>
        Dismiss
      </Button>
      <ConfirmDialog
        open={open}
        onOpenChange={setOpen}
        title="Dismiss these dead deliveries?"
        description="The receiver will not get these events, and the overview stops asking. You can still replay them from Deliveries until they expire."
        confirmLabel="Dismiss them"
        onConfirm={() =>
          api
            .post("/v1/webhooks/{id}/dismiss-dead", { path: { id: endpointId } })
            .then(() => invalidate("/v1/status"))
        }
      />
    </>
  );
}
