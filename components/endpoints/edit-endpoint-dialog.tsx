"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { canOverlap } from "@/components/shared/formats";
import { SecretReveal } from "@/components/shared/signing-secret";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import { useShownOnce } from "@/components/ui/held-secrets";
import type { Endpoint, UpdatedEndpoint } from "@/lib/delivery/endpoints/schemas";
import { EndpointForm } from "./endpoint-form";
import { requestOf, valuesOf, type EndpointValues } from "./endpoint-values";

export type EndpointDialogProps = Pick<DialogProps, "open" | "onOpenChange"> & { endpoint: Endpoint };

export function EditEndpointDialog({ endpoint, ...dialog }: EndpointDialogProps): ReactNode {
  const [withSecret, setWithSecret] = useShownOnce<UpdatedEndpoint>("signing secret", ({ secret }) => secret);
  const invalidate = useInvalidate();

  async function onSaved(saved: UpdatedEndpoint): Promise<void> {
    // The new format could not use the old secret.
    if (saved.secret) setWithSecret(saved);
    const isStopped = saved.url !== endpoint.url && saved.verified_at === null;
    await invalidate("/v1/webhooks");
    if (isStopped) toast.warning("Saved, but the new URL failed its ping");
    else toast.success("The endpoint is saved");
    dialog.onOpenChange(false);
  }

  return (
    <Dialog
      {...dialog}
      open={dialog.open || withSecret !== undefined}
      dismissible={!withSecret}
      size={withSecret ? "lg" : "md"}
      title={withSecret ? "Store the new signing secret" : "Edit the endpoint"}
    >
      {withSecret?.secret ? (
        <SecretReveal
          secret={withSecret.secret}
          format={withSecret.format}
          onDone={() => setWithSecret(undefined)}
        />
      ) : (
        <EditForm endpoint={endpoint} onSaved={onSaved} />
      )}
    </Dialog>
  );
}

interface EditFormProps {
  endpoint: Endpoint;
  onSaved: (saved: UpdatedEndpoint) => Promise<void>;
}

function EditForm({ endpoint, onSaved }: EditFormProps): ReactNode {
  const edit = useEdit(endpoint, requestOf(valuesOf(endpoint)));

  async function save(values: EndpointValues): Promise<void> {
    const request = requestOf(values);
    // Only a new endpoint's form asks for a secret.
    const saved = await edit(request, ({ secret, ...changes }) =>
      api.patch("/v1/webhooks/{id}", {
        path: { id: endpoint.id },
        body: {
          ...changes,
          // The switch for the raw body follows the numbers without being touched.
          ...("phone_number_ids" in changes && { include_raw: request.include_raw }),
          ...(changes.format &&
            canOverlap(endpoint.format, changes.format) && { overlap_hours: Number(values.overlap_hours) }),
        },
      }),
    );
    await onSaved(saved);
  }
  return <EndpointForm endpoint={endpoint} save={save} />;
}
