import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Skeleton } from "@/components/ui/states";
import type { ReplayCounts } from "@/lib/delivery/replays/schemas";
import { isReady, requestOf, type ReplayDraft } from "./replay-draft";

const TYPING_PAUSE_MS = 200;

export interface Counts extends ReplayCounts {
  /** The API refused the range. Nothing can be replayed, and it does not say whether it counted all that expired. */
  isAllExpired?: boolean;
}

function isExpiredRange(error: unknown): error is ApiError {
  return error instanceof ApiError && error.details.reason === "payload_expired";
}

function asCounts(error: unknown): Counts {
  if (!isExpiredRange(error)) throw error;
  const nothing = { matching: 0, queued: 0, over_cap: 0, skipped_in_progress: 0, next_from_seq: null };
  return {
    ...nothing,
    skipped_expired: Number(error.details.skipped_expired),
    exact: true,
    pin: "",
    isAllExpired: true,
  };
}

/** The dry run of the draft as it stands. Its pin holds the replay to what was counted. */
export function useReplayCounts(draft: ReplayDraft): UseQueryResult<Counts> {
  const request = { path: { id: draft.endpointId }, body: { ...requestOf(draft), dry_run: true } };
  return useQuery({
    queryKey: ["dry run", draft],
    enabled: isReady(draft),
    // A count must not change by itself under a pointer that is on its way to the button.
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
    queryFn: async ({ signal }) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      const answer = await api.post("/v1/webhooks/{id}/replay", request, { onlyReads: true }).catch(asCounts);
      if ("matching" in answer) return answer;
      throw new Error("Postern queued the events, and did not count them.");
    },
  });
}

function notesOn(counts: Counts): string[] {
  const { matching, exact, skipped_expired, skipped_in_progress, isAllExpired } = counts;
  if (isAllExpired)
    return ["There is nothing to replay: everything in this range has expired or been erased."];
  return [
    exact && matching === 0 && "There is nothing to replay with these filters.",
    !exact &&
      `The range is too long to count in full, so there may be ${matching === 0 ? "matches further on" : "more"}. The replay goes through all of it.`,
    skipped_expired > 0 && "Expired events have no content left to send.",
    skipped_in_progress > 0 &&
      `Another replay is already sending ${formatCount(skipped_in_progress, "event")}, left out here.`,
  ].filter((note) => note !== false);
}

interface ReplayCountsPanelProps {
  /** Undefined while they are being counted. */
  counts: Counts | undefined;
  onRecount: () => void;
}

export function ReplayCountsPanel({ counts, onRecount }: ReplayCountsPanelProps): ReactNode {
  const mayBeMore = counts?.exact === false;
  const figures = [
    ["Matching", counts?.matching, mayBeMore],
    ["Expired", counts?.skipped_expired, mayBeMore || counts?.isAllExpired],
  ] as const;
  return (
    <div
      role="status"
      aria-label="Counts"
      aria-busy={!counts}
      className="rounded-lg border bg-canvas px-4 py-3"
    >
      <div className="flex items-center gap-3">
        <dl className="grid flex-1 grid-cols-2 gap-3">
          {figures.map(([label, value, isMore]) => (
            <div key={label} className="flex flex-col justify-between">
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
        <Button size="sm" onClick={onRecount}>
          Count again
        </Button>
      </div>
      {counts &&
        notesOn(counts).map((note) => (
          <p key={note} className="mt-1 text-xs text-muted">
            {note}
          </p>
        ))}
    </div>
  );
}
