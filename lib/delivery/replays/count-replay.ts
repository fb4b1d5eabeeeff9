import type { Context } from "@/lib/access/context";
import { Prisma } from "@/lib/base/db/generated/client";
import { matchingEvents } from "./matching-events";
import { openRequest } from "./open-request";
import { MAX_COUNTED, type ReplayCounts, type ReplayFilters } from "./schemas";
import { countMatches, selectEvents } from "./select-events";

const REPLAYABLE = Prisma.sql`NOT "isErased" AND NOT "isInProgress"`;

/** The dry run. It chooses as a real call would, and counts what that would leave for the calls after it. */
export async function countReplay(
  context: Context,
  endpointId: string,
  filters: ReplayFilters,
): Promise<ReplayCounts> {
  const request = await openRequest(context, endpointId, filters);
  const { counts, endSeq } = await selectEvents(context, request);
  const overCap =
    counts.next_from_seq === null
      ? 0
      : await countMatches(context, matchingEvents(request, counts.next_from_seq, endSeq), REPLAYABLE);
  return {
    ...counts,
    matching: counts.queued + overCap,
    over_cap: overCap,
    exact: Math.max(overCap, counts.skipped_expired) < MAX_COUNTED,
  };
}
