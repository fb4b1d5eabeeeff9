import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import type { TaskStep } from "@/lib/base/tasks/tasks";
import { addReplays } from "@/lib/delivery/backlog/add";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { firstKeptSeq } from "@/lib/log/store/retention-window";
import type { Match } from "./scan-events";
import { replayEventsSchema } from "./schemas";
import { take } from "./select-events";

/** Replays to one endpoint take turns on a lock of their own, which neither ingest nor recording waits for. */
export async function takeTurnToReplay(transaction: Transaction, endpointId: string): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`replay ${endpointId}`}, 0))`;
}

/** It must be the transaction's last step. */
export async function queueEvents(
  transaction: Transaction,
  endpoint: EndpointRow,
  replayId: string,
  events: Match[],
  now: Date,
): Promise<void> {
  await addReplays(transaction, endpoint, events, { createdAt: now, dueAt: now, replay: { id: replayId } });
  // Only for a moment: a deletion of the endpoint either refuses these deliveries or cancels them.
  await lockEndpoint(transaction, endpoint.workspaceId, endpoint.id);
}

/** Queues the next part of a replay that goes on past one call's limit. */
export const queueNextPart: TaskStep = async (
  { clock, wakeups },
  transaction,
  { workspaceId, subjectId: id },
) => {
  const where = { id, workspaceId };
  const found = await transaction.replay.findUnique({ where });
  if (found) await takeTurnToReplay(transaction, found.endpointId);
  // Read again, since a cancellation takes the same turn.
  const replay = await transaction.replay.findUnique({ where });
  if (!replay || replay.queueingUntilSeq === null) return { done: 0, isFinished: true };
  const endpoint = await transaction.endpoint.findUnique({ where: { id: replay.endpointId, workspaceId } });
  if (!endpoint) {
    await transaction.replay.update({ where, data: { queueingUntilSeq: null, cancelledAt: clock.now() } });
    return { done: 0, isFinished: true };
  }

  const log = { db: transaction, clock, workspaceId };
  const endSeq = Number(replay.queueingUntilSeq);
  const request = {
    endpoint,
    filters: replayEventsSchema.parse(replay.filters),
    askedAt: replay.createdAt,
    pin: { endSeq, endedBy: replay.endedBy },
  };
  const firstSeq = Math.max(Number(replay.nextFromSeq), await firstKeptSeq(log));
  const { events, counts } = await take(log, request, firstSeq, endSeq);
  const isFinished = counts.next_from_seq === null;
  await transaction.replay.update({
    where,
    data: {
      queued: { increment: counts.queued },
      skippedExpired: { increment: counts.skipped_expired },
      skippedInProgress: { increment: counts.skipped_in_progress },
      nextFromSeq: counts.next_from_seq,
      queueingUntilSeq: isFinished ? null : endSeq,
    },
  });
  await queueEvents(transaction, endpoint, id, events, clock.now());
  return {
    done: counts.queued,
    isFinished,
    afterCommit: () => wakeups.wake({ workspaceId, endpointId: endpoint.id }),
  };
};
