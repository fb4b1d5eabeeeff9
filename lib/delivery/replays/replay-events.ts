import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { addReplays } from "@/lib/delivery/backlog/add";
import { findEndpoint, lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import type { Match, ReplayRequest } from "./scan-events";
import type { QueuedReplay, ReplayCounts, ReplayFilters } from "./schemas";
import { countMatches, selectEvents } from "./select-events";

/** A paused endpoint collects replays as it does live events. One that was never verified collects nothing. */
async function openRequest(
  { db, clock, workspaceId }: Context,
  endpointId: string,
  filters: ReplayFilters,
): Promise<ReplayRequest> {
  const askedAt = clock.now();
  const endpoint = await findEndpoint(db, workspaceId, endpointId);
  if (endpoint.collectsFromSeq === null)
    throw new PosternError("conflict", "This endpoint has never been verified. Verify it, then replay.");
  return { endpoint, filters, askedAt };
}

/** The dry run. It chooses as a real call would, and counts what that would leave for the calls after it. */
export async function countReplay(
  context: Context,
  endpointId: string,
  filters: ReplayFilters,
): Promise<ReplayCounts> {
  const request = await openRequest(context, endpointId, filters);
  const { counts, endSeq, isExact } = await selectEvents(context, request);
  const isReplayable = ({ isErased, isInProgress }: Match): boolean => !isErased && !isInProgress;
  const rest = await countMatches(context, request, [counts.next_from_seq ?? endSeq, endSeq], isReplayable);
  return {
    ...counts,
    matching: counts.queued + rest.count,
    over_cap: rest.count,
    exact: isExact && rest.isExact,
  };
}

/** The deliveries are stored before the answer, so a replay that was accepted survives any crash. */
export async function replayEvents(
  context: Context,
  endpointId: string,
  filters: ReplayFilters,
): Promise<QueuedReplay> {
  const { db, clock, wakeups, actor, workspaceId } = context;
  const request = await openRequest(context, endpointId, filters);
  const queued = await db.$transaction(async (transaction) => {
    // Replays to one endpoint take turns on a lock of their own, which neither ingest nor recording waits for.
    await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`replay ${endpointId}`}, 0))`;
    const { events, counts } = await selectEvents({ ...context, db: transaction }, request);
    const now = clock.now();
    const replayId = newId("rpl", now);
    await addReplays(transaction, request.endpoint, events, {
      createdAt: now,
      dueAt: now,
      replay: { id: replayId },
    });
    await transaction.replay.create({
      data: {
        id: replayId,
        workspaceId,
        endpointId,
        filters: { ...filters, from: filters.from?.toISOString(), to: filters.to?.toISOString() },
        queued: counts.queued,
        skippedExpired: counts.skipped_expired,
        skippedInProgress: counts.skipped_in_progress,
        nextFromSeq: counts.next_from_seq,
        createdBy: actor.name,
        createdAt: now,
      },
    });
    await recordAudit(transaction, context, {
      action: "replay.queued",
      targetId: replayId,
      details: { endpoint_id: endpointId, queued: counts.queued },
    });
    // Last, and so only for a moment: a deletion of the endpoint either refuses this replay or cancels it.
    await lockEndpoint(transaction, workspaceId, endpointId);
    return { replay_id: replayId, ...counts };
  });
  wakeups.wake({ workspaceId, endpointId });
  return queued;
}
