"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { ButtonLink } from "@/components/ui/button";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { LoadingState, QueryState } from "@/components/ui/states";
import type { Replay } from "@/lib/delivery/replays/schemas";
import { ReplayBadge, ReplayBar } from "./replay-progress";

/** The dialog once the replay has been made. */
export function StartedReplay({ id }: { id: string }): ReactNode {
  const query = useApiQuery(
    "/v1/replays/{id}",
    { path: { id } },
    { refetchInterval: ({ state }) => !state.data?.finished_at && 1000 },
  );
  return (
    <>
      <div role="status" aria-label="Progress" className="space-y-3">
        <QueryState query={query} loading={<LoadingState rows={2} />}>
          {(replay) => <Progress replay={replay} />}
        </QueryState>
      </div>
      <DialogFooter>
        <DialogCancel>Done</DialogCancel>
        <ButtonLink href="/replays">See all replays</ButtonLink>
      </DialogFooter>
    </>
  );
}

function Progress({ replay }: { replay: Replay }): ReactNode {
  const { queued, is_queueing, status, finished_at } = replay;
  if (queued === 0 && status === "completed")
    return <p className="text-lg font-semibold tracking-tight">There was nothing to replay</p>;
  return (
    <>
      <p className="flex flex-wrap items-center gap-2 text-lg font-semibold tracking-tight">
        {formatCount(queued, "event")} {is_queueing ? "so far" : "in this replay"}
        <ReplayBadge replay={replay} />
      </p>
      <ReplayBar replay={replay} />
      {finished_at === null && (
        <p className="text-muted">Live events go first. The replay goes on after you close this.</p>
      )}
    </>
  );
}
