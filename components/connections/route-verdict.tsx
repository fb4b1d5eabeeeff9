"use client";

import { RefreshCw, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, type ReloadPath } from "@/components/api/use-api";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { RelativeTime } from "@/components/ui/time";
import type { Connection } from "@/lib/ingest/connections/schemas";
import { useForwardTrouble } from "./connection-labels";

const invalidates: ReloadPath[] = ["/v1/connections"];

/** Whether anything is wrong, why, and what to press. */
export function RouteVerdict({ connection }: { connection: Connection }): ReactNode {
  const { id, mode, route, endpoint_id } = connection;
  const trouble = useForwardTrouble(connection);
  const canOperate = useCan("operate");
  const repair = useApiMutation(() => api.post("/v1/connections/{id}/repair", { path: { id } }), {
    invalidates,
    onSuccess: () => toast.success("The route is repaired"),
    onError: () => {},
  });
  return (
    <>
      {route.in_sync === false && (
        <Callout
          tone="danger"
          title={route.problem}
          action={
            canOperate && (
              <Button variant="primary" loading={repair.isPending} onClick={() => repair.mutate()}>
                <Wrench />
                Repair
              </Button>
            )
          }
        >
          To repair it: {route.remedy}
        </Callout>
      )}
      <FormError message={route.in_sync ? undefined : repair.error?.message} />
      {trouble && (
        <Callout
          tone="warning"
          title={trouble.problem}
          action={<ButtonLink href={`/endpoints/${endpoint_id}`}>Open the endpoint</ButtonLink>}
        >
          This number&apos;s events are stored, but are not reaching your server.
        </Callout>
      )}
      {route.check_error !== null && (
        <Callout tone="warning" title="The route could not be read from Meta">
          {route.check_error}
        </Callout>
      )}
      {route.check_error === null && route.in_sync && !trouble && (
        <Callout
          tone="success"
          title={`Meta sends this number's messages to ${mode === "direct" ? "your server" : "Postern"}, as its mode needs.`}
        />
      )}
      {route.check_error === null && route.in_sync === null && (
        <Callout title="The route has not been read from Meta">
          Once the source has an access token, Postern reads it every hour and alerts you if it changes.
        </Callout>
      )}
    </>
  );
}

export function CheckRoute({ connection: { id, route } }: { connection: Connection }): ReactNode {
  const canOperate = useCan("operate");
  const check = useApiMutation(() => api.post("/v1/connections/{id}/check", { path: { id } }), {
    invalidates,
  });
  return (
    <div className="flex items-center gap-3">
      {route.checked_at && (
        <span className="text-xs text-muted">
          Read <RelativeTime value={route.checked_at} />
        </span>
      )}
      {canOperate && (
        <Button size="sm" loading={check.isPending} onClick={() => check.mutate()}>
          <RefreshCw />
          Check now
        </Button>
      )}
    </div>
  );
}
