import type { Database } from "@/lib/base/db/database";
import type { Replay as ReplayRow } from "@/lib/base/db/generated/client";
import { replayProgressSchema, type ReplayProgress } from "./schemas";

export interface Tally {
  progress: ReplayProgress;
  finishedAt: Date | null;
}

export async function tally(db: Database, replay: ReplayRow): Promise<Tally> {
  if (replay.finishedAt)
    return { progress: replayProgressSchema.parse(replay.progress), finishedAt: replay.finishedAt };
  const groups = await db.delivery.groupBy({
    by: ["status"],
    where: { replayId: replay.id, workspaceId: replay.workspaceId },
    _count: true,
    _max: { finishedAt: true },
  });
  const counts = Object.fromEntries(groups.map(({ status, _count }) => [status, _count]));
  const { pending: waiting = 0, failed: retrying = 0, succeeded = 0, dead = 0 } = counts;
  // The purge cancels a delivery before it deletes it, so whatever is gone counts as cancelled.
  const cancelled = replay.queued - waiting - retrying - succeeded - dead;
  const lastEnd = Math.max(
    ...groups.map(({ _max }) => _max.finishedAt?.getTime() ?? 0),
    replay.createdAt.getTime(),
  );
  return {
    progress: { waiting, retrying, succeeded, dead, cancelled },
    finishedAt: waiting + retrying === 0 ? new Date(lastEnd) : null,
  };
}
