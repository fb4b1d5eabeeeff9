"use client";

import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import { endpointName, useEndpoints } from "@/components/shared/endpoints";
import { EventTypeSelect, USUAL_EVENT_TYPE } from "@/components/shared/event-types";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import type { Sample } from "@/lib/ingest/sources/schemas";

type SendSampleDialogProps = Pick<DialogProps, "open" | "onOpenChange"> & { sourceId: string };

export function SendSampleDialog({ sourceId, ...dialog }: SendSampleDialogProps): ReactNode {
  return (
    <Dialog
      {...dialog}
      title="Send a sample event"
      description="A made-up POST from Meta is stored and delivered like a real one, marked as a test."
    >
      <SampleSender sourceId={sourceId} />
    </Dialog>
  );
}

function SampleSender({ sourceId }: { sourceId: string }): ReactNode {
  const [type, setType] = useState(USUAL_EVENT_TYPE);
  const [endpointId, setEndpointId] = useState("");
  const endpoints = useEndpoints().data?.data ?? [];
  const send = useApiMutation(
    () =>
      api.post("/v1/sources/{id}/samples", {
        path: { id: sourceId },
        body: {
          event_type: type,
          endpoint_id: endpointId || null,
        },
      }),
    { invalidates: ["/v1/"], onError: () => {} },
  );
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Event type">
          <EventTypeSelect fromMeta value={type} onChange={(event) => setType(event.target.value)} />
        </Field>
        <Field label="Deliver to">
          <Select value={endpointId} onChange={(event) => setEndpointId(event.target.value)}>
            <option value="">Every endpoint that subscribes</option>
            {endpoints.map((endpoint) => (
              <option key={endpoint.id} value={endpoint.id}>
                {endpointName(endpoint)}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {send.data && <SampleResult sample={send.data} />}
      <FormError message={send.error?.message} />
      <DialogFooter>
        <DialogCancel>{send.data ? "Done" : "Cancel"}</DialogCancel>
        <Button variant="primary" loading={send.isPending} onClick={() => send.mutate()}>
          Send sample
        </Button>
      </DialogFooter>
    </>
  );
}

function SampleResult({ sample }: { sample: Sample }): ReactNode {
  const queued = sample.delivery_ids.length;
  return (
    <Callout
      role="status"
      tone={queued > 0 ? "success" : "warning"}
      title={`Stored as event #${sample.seq}`}
      action={<ButtonLink href={`/events?event=${sample.event_id}`}>Follow it</ButtonLink>}
    >
      {queued > 0
        ? `Queued for ${formatCount(queued, "endpoint")}.`
        : "No verified endpoint subscribes to it."}
    </Callout>
  );
}
