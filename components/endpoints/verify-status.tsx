"use client";

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation } from "@/components/api/use-api";
import { ReceiverAnswer } from "@/components/shared/receiver-answer";
import { Button, type ButtonProps } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/time";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";

function isFailedPing(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === "webhook_verify_failed";
}

/** A failed ping is no error here: it is kept on the endpoint, and shown from there. */
async function pingEndpoint(id: string): Promise<boolean> {
  try {
    await api.post("/v1/webhooks/{id}/verify", { path: { id } });
    return true;
  } catch (error) {
    if (isFailedPing(error)) return false;
    throw error;
  }
}

export function VerifyButton({
  endpoint,
  size,
}: { endpoint: Endpoint } & Pick<ButtonProps, "size">): ReactNode {
  const verify = useApiMutation(() => pingEndpoint(endpoint.id), {
    invalidates: ["/v1/webhooks", "/v1/status"],
    onSuccess: (passed) => (passed ? toast.success("The endpoint is verified") : undefined),
  });
  if (!useCan("operate") || endpoint.parent_endpoint_id) return null;
  return (
    <Button size={size} loading={verify.isPending} onClick={() => verify.mutate()}>
      <RefreshCw />
      Verify again
    </Button>
  );
}

/** How the last ping went, and the way to send another. */
export function VerifyStatus({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const ping = endpoint.last_verification;
  const verdict = ping?.succeeded ? "Verified" : "The ping failed";

  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p>
          <span role="status" className="font-semibold">
            {ping ? verdict : "This URL has not been pinged yet"}
          </span>
          {ping && <RelativeTime value={ping.at} className="ml-2 text-muted" />}
        </p>
        <VerifyButton size="sm" endpoint={endpoint} />
      </div>
      {ping && !ping.succeeded && <ReceiverAnswer answer={ping} />}
      {ping && !ping.succeeded && endpoint.verification !== "none" && (
        <p className="text-muted">
          A service that is not yours, such as Slack, cannot answer a ping. For one of those, edit the
          endpoint and change Verification, under More options.
        </p>
      )}
    </div>
  );
}
