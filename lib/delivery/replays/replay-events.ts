import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { newId } from "@/lib/base/ids";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { insertReplays } from "./insert-replays";
import { openRequest } from "./open-request";
import type { QueuedReplay, ReplayFilters } from "./schemas";
import { selectEvents } from "./select-events";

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
    await insertReplays(transaction, { endpoint: request.endpoint, events, now, replayId });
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
  wakeups.wake(endpointId);
  return queued;
}
