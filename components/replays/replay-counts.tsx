import type { ReactNode } from "react";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Skeleton } from "@/components/ui/skeleton";
import { MAX_EVENTS_PER_REPLAY, MAX_LOOKED_AT, type ReplayCounts } from "@/lib/delivery/replays/schemas";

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
