"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { ReplayBadge, ReplayBar } from "./replay-progress";
import type { Queueing } from "./use-queue-replays";

/** The dialog once something has been queued. */
export function QueuedReplays({ endpointId, parts, mutation }: Queueing & { endpointId: string }): ReactNode {
  const query = useApiQuery(
    "/v1/replays",
    { query: { endpoint_id: [endpointId], limit: 200 } },
    { refetchInterval: 1000 },
  );
  const replays = query.data?.data.filter(({ id }) => parts.some(({ replay_id }) => replay_id === id)) ?? [];
  const queued = formatCount(
    parts.reduce((sum, part) => sum + part.queued, 0),
    "event",
  );

  return (
    <>
      <div role="status" aria-label="Progress" className="space-y-3">
        <p className="flex flex-wrap items-center gap-2 text-lg font-semibold tracking-tight">
          {mutation.isSuccess ? `${queued} in this replay` : `${queued} queued so far`}
          {mutation.isSuccess && replays.length === parts.length && <ReplayBadge replays={replays} />}
        </p>
        {replays.length > 0 && <ReplayBar replays={replays} />}
      </div>
      {mutation.error ? (
        <Callout
          tone="danger"
          role="alert"
          title="The rest is not queued"
          action={<Button onClick={() => mutation.mutate()}>Carry on</Button>}
        >
          {mutation.error.message}
        </Callout>
      ) : (
        <p className="text-muted">
          {mutation.isPending
            ? "Keep this tab open until all are queued."
            : "Live events go first. The replay goes on after you close this."}
        </p>
      )}
      <DialogFooter>
        <DialogCancel>Done</DialogCancel>
        <ButtonLink href="/replays">See all replays</ButtonLink>
      </DialogFooter>
    </>
  );
}
