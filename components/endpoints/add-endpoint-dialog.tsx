"use client";

import type { ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { useEndpoint } from "@/components/shared/endpoints";
import { SecretReveal } from "@/components/shared/signing-secret";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import { useShownOnce } from "@/components/ui/held-secrets";
import { LoadingState, QueryState } from "@/components/ui/states";
import type { EndpointWithSecret } from "@/lib/delivery/endpoints/schemas";
import { EndpointForm } from "./endpoint-form";
import { requestOf, type EndpointRequest } from "./endpoint-values";
import { VerifyStatus } from "./verify-status";

type Created = Pick<EndpointWithSecret, "id" | "secret">;

async function createEndpoint(request: EndpointRequest): Promise<Created> {
  try {
    return await api.post("/v1/webhooks", { body: request });
  } catch (error) {
    // After a failed ping the endpoint exists all the same, and the refusal is the one place that has its secret.
    if (!(error instanceof ApiError) || typeof error.details.secret !== "string") throw error;
    return { id: String(error.details.endpoint_id), secret: error.details.secret };
  }
}

interface AddEndpointDialogProps extends Pick<DialogProps, "open" | "onOpenChange"> {
  /** Called once the secret has been put away. */
  onAdded?: (id: string) => void;
}

/** Keep it mounted while closed: the secret is shown even if the form was dismissed during the ping. */
export function AddEndpointDialog({ open, onOpenChange, onAdded }: AddEndpointDialogProps): ReactNode {
  const [created, setCreated] = useShownOnce<Created>("signing secret", ({ secret }) => secret);
  const invalidate = useInvalidate();

  function finish(id: string): void {
    setCreated(undefined);
    onOpenChange(false);
    void invalidate("/v1/");
    onAdded?.(id);
  }

  return (
    <Dialog
      open={open || created !== undefined}
      onOpenChange={onOpenChange}
      dismissible={!created}
      size={created ? "lg" : "md"}
      title={created ? "Store the signing secret" : "Add an endpoint"}
    >
      {created ? (
        <Reveal {...created} onDone={() => finish(created.id)} />
      ) : (
        <EndpointForm save={async (values) => setCreated(await createEndpoint(requestOf(values)))} />
      )}
    </Dialog>
  );
}

function Reveal({ id, secret, onDone }: Created & { onDone: () => void }): ReactNode {
  const query = useEndpoint(id);
  return (
    <SecretReveal secret={secret} format={query.data?.format ?? "whabuzz"} onDone={onDone}>
      <div className="border-b pb-4">
        <QueryState query={query} loading={<LoadingState rows={1} />}>
          {(endpoint) => <VerifyStatus endpoint={endpoint} />}
        </QueryState>
      </div>
    </SecretReveal>
  );
}
