import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Skeleton } from "@/components/ui/states";
import { MAX_LOOKED_AT, MAX_EVENTS_PER_REPLAY, type ReplayCounts } from "@/lib/delivery/replays/schemas";
import { requestOf, type ReplayDraft } from "./replay-draft";

const TYPING_PAUSE_MS = 200;

function asCounts(error: unknown): ReplayCounts {
  if (!(error instanceof ApiError) || error.details.reason !== "payload_expired") throw error;
  const expired = Number(error.details.skipped_expired);
  const nothing = { matching: 0, queued: 0, over_cap: 0, skipped_in_progress: 0, next_from_seq: null };
  return { ...nothing, skipped_expired: expired, exact: expired < MAX_LOOKED_AT };
}

/** The dry run of the draft as it stands. It has no data while it counts, so old counts cannot be confirmed. */
export function useReplayCounts(draft: ReplayDraft): UseQueryResult<ReplayCounts> {
  const request = { path: { id: draft.endpointId }, body: { ...requestOf(draft), dry_run: true } };
  return useQuery({
    queryKey: ["dry run", request],
    enabled: draft.endpointId !== "",
    gcTime: 0,
    queryFn: async ({ signal }) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      const answer = await api.post("/v1/webhooks/{id}/replay", request).catch(asCounts);
      if ("matching" in answer) return answer;
      throw new Error("Postern queued the events, and did not count them.");
    },
  });
}

export function isUndercounted({ over_cap }: ReplayCounts): boolean {
  return over_cap >= MAX_LOOKED_AT;
}

function notesOn({ matching, over_cap, skipped_expired, skipped_in_progress }: ReplayCounts): string[] {
  return [
    matching === 0 && "There is nothing to replay with these filters.",
    over_cap > 0 &&
      `One replay takes ${formatNumber(MAX_EVENTS_PER_REPLAY)} events. The rest are queued straight after it.`,
    skipped_expired > 0 && "Expired events have no content left to send.",
    skipped_in_progress > 0 &&
      `Another replay is already sending ${formatCount(skipped_in_progress, "event")}, left out here.`,
  ].filter((note) => note !== false);
}

export function ReplayCountsPanel({ counts }: { counts: ReplayCounts | undefined }): ReactNode {
  const figures = [
    ["Matching", counts?.matching, counts && isUndercounted(counts)],
    ["Expired", counts?.skipped_expired, counts && counts.skipped_expired >= MAX_LOOKED_AT],
    ["Over the cap", counts?.over_cap, counts && isUndercounted(counts)],
  ] as const;
  return (
    <div
      role="status"
      aria-label="Counts"
      aria-busy={!counts}
      className="rounded-lg border bg-canvas px-4 py-3"
    >
      <dl className="grid grid-cols-3 gap-3">
        {figures.map(([label, value, isMore]) => (
          <div key={label}>
            <dt className="eyebrow">{label}</dt>
            <dd className="flex h-8 items-center text-xl font-semibold tabular-nums">
              {value === undefined ? (
                <Skeleton className="h-5 w-12" />
              ) : (
                `${formatNumber(value)}${isMore ? "+" : ""}`
              )}
            </dd>
          </div>
        ))}
      </dl>
      {counts &&
        notesOn(counts).map((note) => (
          <p key={note} className="mt-1 text-xs text-muted">
            {note}
          </p>
        ))}
    </div>
  );
}
