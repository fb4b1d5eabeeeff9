import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { startTask, takeFirstSteps, type TaskStep } from "@/lib/base/tasks/tasks";
import { cancelSomeOfReplay, END_AT_ONCE } from "@/lib/delivery/backlog/cancel";
import { takeTurnToReplay } from "./queue-replay";
import { getReplay } from "./read-replays";
import { MAX_EVENTS_PER_REPLAY, type Replay } from "./schemas";

export const cancelReplayStep: TaskStep = ({ clock }, transaction, { workspaceId, subjectId }) =>
  cancelSomeOfReplay(transaction, { workspaceId, reason: "replay_cancelled", now: clock.now() }, subjectId);

/** Older chains of the same events go on. A replay that has already completed is left as it is. */
export async function cancelReplay(context: Context, id: string): Promise<Replay> {
  const { db, clock, workspaceId } = context;
  const replay = await getReplay(context, id);
  if (replay.finished_at) return replay;
  const taskId = await db.$transaction(async (transaction) => {
    await takeTurnToReplay(transaction, replay.endpoint_id);
    const now = clock.now();
    const { count } = await transaction.replay.updateMany({
      where: { id, workspaceId, cancelledAt: null },
      data: { cancelledAt: now, queueingUntilSeq: null },
    });
    if (count > 0) await recordAudit(transaction, context, { action: "replay.cancelled", targetId: id });
    const total = replay.progress.waiting + replay.progress.retrying;
    return startTask(transaction, { workspaceId, kind: "cancel_replay", subjectId: id, total, now });
  });
  // Enough for a replay of one part, since its deliveries would otherwise go on being sent.
  await takeFirstSteps(context, taskId, cancelReplayStep, MAX_EVENTS_PER_REPLAY / END_AT_ONCE + 1);
  return getReplay(context, id);
}
