"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import type { Endpoint } from "@/lib/endpoints/schemas";
import { EndpointForm } from "./endpoint-form";
import { pingEndpoint } from "./verify-status";

export type EndpointDialogProps = Pick<DialogProps, "open" | "onOpenChange"> & { endpoint: Endpoint };

export function EditEndpointDialog({ endpoint, ...dialog }: EndpointDialogProps): ReactNode {
  const invalidate = useInvalidate();

  async function save(request: object): Promise<void> {
    const saved = await api.patch<Endpoint>(`/v1/webhooks/${endpoint.id}`, request);
    const isStopped = saved.last_verification === null && !(await pingEndpoint(saved.id));
    await invalidate("/v1/webhooks");
    if (isStopped) toast.warning("Saved, but the new URL failed its ping");
    else toast.success("The endpoint is saved");
    dialog.onOpenChange(false);
  }

  return (
    <Dialog {...dialog} title="Edit the endpoint">
      <EndpointForm endpoint={endpoint} save={save} />
    </Dialog>
  );
}
