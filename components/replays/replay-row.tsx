"use client";

import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { withQuery } from "@/components/api/urls";
import { useInvalidate } from "@/components/api/use-api";
import { EndpointName } from "@/components/shared/endpoints";
import { Button, ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount, formatNumber, formatTime } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { Replay } from "@/lib/delivery/replays/schemas";
import { STATUS_LABELS } from "./replay-draft";
import { ReplayBadge, ReplayBar } from "./replay-progress";

function describeFilters({ status, event_types, from, to, from_seq, to_seq }: Replay["filters"]): string {
  const parts = [
    status?.map((name) => STATUS_LABELS[name]).join(", ") ?? "All events",
    event_types?.join(", "),
    from && `from ${formatTime(from, "minute")}`,
    to && `before ${formatTime(to, "minute")}`,
    from_seq && `from #${from_seq}`,
    to_seq && `to #${to_seq}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function ReplayRow({ replay }: { replay: Replay }): ReactNode {
  const { id, progress, skipped_expired, next_from_seq, is_queueing } = replay;
  const mayCancel = useCan("operate") && replay.finished_at === null && replay.status !== "cancelled";
  const [confirming, setConfirming] = useState(false);
  const invalidate = useInvalidate();

  return (
    <li className="grid items-center gap-x-6 gap-y-3 px-4 py-3 lg:grid-cols-[minmax(0,1fr)_18rem_11rem]">
      <div className="min-w-0 space-y-0.5">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <ReplayBadge replay={replay} />
          <span className="truncate font-medium">
            {formatCount(replay.queued, "event")} to <EndpointName linked id={replay.endpoint_id} />
          </span>
        </p>
        <p className="text-xs wrap-anywhere text-muted">
          {describeFilters(replay.filters)}
          {skipped_expired > 0 && ` · ${formatNumber(skipped_expired)} expired`}
          {next_from_seq !== null && !is_queueing && ` · stopped before #${next_from_seq}`}
        </p>
        <p className="text-xs wrap-anywhere text-muted">
          <Time value={replay.created_at} /> by {replay.created_by}
        </p>
      </div>
      <ReplayBar replay={replay} />
      <div className="flex gap-2 lg:justify-end">
        {mayCancel && (
          <Button size="sm" onClick={() => setConfirming(true)}>
            Cancel
          </Button>
        )}
        {replay.queued > 0 && (
          <ButtonLink size="sm" href={withQuery("/deliveries", { replay_id: id })}>
            Deliveries
          </ButtonLink>
        )}
      </div>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title="Stop this replay?"
        description={`This cancels ${formatCount(progress.waiting + progress.retrying, "unfinished delivery", "unfinished deliveries")}${is_queueing ? ", and queues no more" : ""}. The events stay in the log and can be replayed again.`}
        confirmLabel="Stop the replay"
        danger
        onConfirm={() =>
          api
            .post("/v1/replays/{id}/cancel", { path: { id } })
            .then(() => invalidate("/v1/replays", "/v1/webhooks", "/v1/webhook-deliveries"))
        }
      />
    </li>
  );
}
