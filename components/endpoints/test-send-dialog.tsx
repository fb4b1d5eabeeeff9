"use client";

import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import { EventTypeSelect, USUAL_EVENT_TYPE } from "@/components/shared/event-types";
import { ReceiverAnswer } from "@/components/shared/receiver-answer";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import type { EndpointDialogProps } from "./edit-endpoint-dialog";

export function TestSendDialog({ endpoint, ...dialog }: EndpointDialogProps): ReactNode {
  return (
    <Dialog
      {...dialog}
      title="Send a test event"
      description="One signed example, marked as a test. It is not stored or retried."
    >
      <TestSend endpointId={endpoint.id} />
    </Dialog>
  );
}

function TestSend({ endpointId }: { endpointId: string }): ReactNode {
  const [type, setType] = useState(USUAL_EVENT_TYPE);
  const send = useApiMutation(
    () => api.post("/v1/webhooks/{id}/test", { path: { id: endpointId }, body: { event_type: type } }),
    {
      onError: () => {},
    },
  );
  return (
    <>
      <Field label="Event type">
        <EventTypeSelect value={type} onChange={(event) => setType(event.target.value)} />
      </Field>
      <div aria-live="polite" className="empty:hidden">
        {send.data && <ReceiverAnswer answer={send.data} />}
      </div>
      <FormError message={send.error?.message} />
      <DialogFooter>
        <DialogCancel>{send.data ? "Done" : "Cancel"}</DialogCancel>
        <Button variant="primary" loading={send.isPending} onClick={() => send.mutate()}>
          Send test
        </Button>
      </DialogFooter>
    </>
  );
}
