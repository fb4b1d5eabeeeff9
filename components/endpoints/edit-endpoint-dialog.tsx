"use client";

import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import type { Endpoint, UpdatedEndpoint } from "@/lib/delivery/endpoints/schemas";
import { EndpointForm } from "./endpoint-form";
import { SecretReveal } from "./secret-reveal";
import { pingEndpoint } from "./verify-status";

export type EndpointDialogProps = Pick<DialogProps, "open" | "onOpenChange"> & { endpoint: Endpoint };

export function EditEndpointDialog({ endpoint, ...dialog }: EndpointDialogProps): ReactNode {
  const [withSecret, setWithSecret] = useState<UpdatedEndpoint>();
  const invalidate = useInvalidate();

  async function save(request: object): Promise<void> {
    const saved = await api.patch<UpdatedEndpoint>(`/v1/webhooks/${endpoint.id}`, request);
    // The new format could not use the old secret.
    if (saved.secret) setWithSecret(saved);
    const isStopped = saved.last_verification === null && !(await pingEndpoint(saved.id));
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
