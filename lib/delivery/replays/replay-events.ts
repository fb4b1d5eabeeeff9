import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { startTask } from "@/lib/base/tasks/tasks";
import { findEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import type { Log } from "@/lib/log/store/retention-window";
import { queueEvents, takeTurnToReplay } from "./queue-replay";
import type { Match, ReplayRequest } from "./scan-events";
import { writePin, type QueuedReplay, type ReplayCounts, type ReplayInput } from "./schemas";
import { findMatches, selectEvents, type Selection } from "./select-events";

/** A paused endpoint collects replays as it does live events. One that was never verified collects nothing. */
async function openRequest(
  { db, clock, workspaceId }: Context,
  endpointId: string,
  { all, pin, ...filters }: ReplayInput,
): Promise<ReplayRequest> {
  const askedAt = clock.now();
  const endpoint = await findEndpoint(db, workspaceId, endpointId);
  if (endpoint.collectsFromSeq === null)
    throw new PosternError("conflict", "This endpoint has never been verified. Verify it, then replay.");
  return { endpoint, filters, askedAt, pin };
}

/**
 * What has ended since a dry run is new to it, unless it asked for unfinished deliveries, which may be the ones that
 * ended. The time is that of the last ending that it saw, since endings are recorded a moment late.
 */
function pinnedEnding(
  { filters: { status }, askedAt }: ReplayRequest,
  seen: Match[],
  isExact: boolean,
): Date | null {
  if (!status || status.includes("pending") || status.includes("failed")) return null;
  return isExact
    ? new Date(seen.reduce((last, { endedAt }) => Math.max(last, endedAt?.getTime() ?? 0), 0))
    : askedAt;
}

/** Adds to one call's selection what it leaves for the calls after it. */
async function countAll(log: Log, request: ReplayRequest, selection: Selection): Promise<ReplayCounts> {
  const { events, counts, endSeq } = selection;
  const isReplayable = ({ isErased, isInProgress }: Match): boolean => !isErased && !isInProgress;
  const rest = await findMatches(log, request, [counts.next_from_seq ?? endSeq, endSeq], isReplayable);
  const seen = [...events, ...rest.matches];
  return {
    ...counts,
    matching: seen.length,
    over_cap: rest.matches.length,
    exact: selection.isExact && rest.isExact,
    pin: writePin({
      endSeq,
      endedBy: pinnedEnding(request, seen, rest.isExact),
      matching: rest.isExact ? seen.length : null,
    }),
  };
}

/** The dry run. It chooses as a real call would. */
export async function countReplay(
  context: Context,
  endpointId: string,
  input: ReplayInput,
): Promise<ReplayCounts> {
  const request = await openRequest(context, endpointId, input);
  return countAll(context, request, await selectEvents(context, request));
}

async function holdToCount(
  log: Log,
  request: ReplayRequest,
  selection: Selection,
  counted: number,
): Promise<void> {
  const { matching } = await countAll(log, request, selection);
  if (matching <= counted) return;
  throw new PosternError(
    "conflict",
    `The dry run counted ${counted}, and ${matching} match by now. Count again.`,
    { reason: "count_changed", matching },
  );
}

/** The deliveries, or the task that makes the rest, are stored before the answer, so a replay survives any crash. */
export async function replayEvents(
  context: Context,
  endpointId: string,
  input: ReplayInput,
): Promise<QueuedReplay> {
  const { db, clock, wakeups, actor, workspaceId } = context;
  const request = await openRequest(context, endpointId, input);
  const { filters } = request;
  const queued = await db.$transaction(async (transaction) => {
    await takeTurnToReplay(transaction, endpointId);
    const log = { ...context, db: transaction };
    const selection = await selectEvents(log, request);
    if (typeof input.pin?.matching === "number")
      await holdToCount(log, request, selection, input.pin.matching);
    const { events, counts, endSeq } = selection;
    const now = clock.now();
    const id = newId("rpl", now);
    const goesOn = input.all && counts.next_from_seq !== null;
    await transaction.replay.create({
      data: {
        id,
        workspaceId,
        endpointId,
        filters: { ...filters, from: filters.from?.toISOString(), to: filters.to?.toISOString() },
        queued: counts.queued,
        skippedExpired: counts.skipped_expired,
        skippedInProgress: counts.skipped_in_progress,
        nextFromSeq: counts.next_from_seq,
        ...(goesOn && { queueingUntilSeq: endSeq, endedBy: input.pin?.endedBy }),
        createdBy: actor.name,
        createdAt: now,
      },
    });
    if (goesOn) await startTask(transaction, { workspaceId, kind: "queue_replay", subjectId: id, now });
    await recordAudit(transaction, context, {
      action: "replay.queued",
      targetId: id,
      details: { endpoint_id: endpointId, queued: counts.queued, ...(goesOn && { goes_on: true }) },
    });
    await queueEvents(transaction, request.endpoint, id, events, now);
    return { replay_id: id, ...counts };
  });
  wakeups.wake({ workspaceId, endpointId });
  return queued;
}
