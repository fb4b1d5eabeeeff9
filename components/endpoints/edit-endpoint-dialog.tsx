"use client";

import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { SecretReveal } from "@/components/shared/signing-secret";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import type { Endpoint, UpdatedEndpoint } from "@/lib/delivery/endpoints/schemas";
import { EndpointForm } from "./endpoint-form";
import type { EndpointRequest } from "./endpoint-values";

export type EndpointDialogProps = Pick<DialogProps, "open" | "onOpenChange"> & { endpoint: Endpoint };

export function EditEndpointDialog({ endpoint, ...dialog }: EndpointDialogProps): ReactNode {
  const [withSecret, setWithSecret] = useState<UpdatedEndpoint>();
  const invalidate = useInvalidate();

  // Only a new endpoint's form asks for a secret.
  async function save({ secret, ...changes }: EndpointRequest): Promise<void> {
    const saved = await api.patch("/v1/webhooks/{id}", { path: { id: endpoint.id }, body: changes });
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
        <EndpointForm endpoint={endpoint} save={save} />
      )}
    </Dialog>
  );
}
