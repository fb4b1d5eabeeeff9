import type { Context } from "@/lib/access/context";
import type { Replay as ReplayRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { isoOrNull } from "@/lib/base/output";
import { replaySchema, type Replay } from "./schemas";
import { tally, type Tally } from "./tally";

function statusOf({ cancelledAt }: ReplayRow, { progress, finishedAt }: Tally): Replay["status"] {
  if (cancelledAt) return "cancelled";
  if (finishedAt) return "completed";
  return progress.succeeded > 0 ? "running" : "queued";
}

export async function showReplay({ db }: Context, replay: ReplayRow): Promise<Replay> {
  const counted = await tally(db, replay);
  return {
    id: replay.id,
    endpoint_id: replay.endpointId,
    status: statusOf(replay, counted),
    filters: replaySchema.shape.filters.parse(replay.filters),
    queued: replay.queued,
    skipped_expired: replay.skippedExpired,
    skipped_in_progress: replay.skippedInProgress,
    next_from_seq: replay.nextFromSeq === null ? null : Number(replay.nextFromSeq),
    progress: counted.progress,
    created_by: replay.createdBy,
    created_at: replay.createdAt.toISOString(),
    finished_at: isoOrNull(counted.finishedAt),
  };
}

export async function getReplay(context: Context, id: string): Promise<Replay> {
  const replay = await context.db.replay.findUnique({ where: { id, workspaceId: context.workspaceId } });
  if (!replay) throw notFound("replay");
  return showReplay(context, replay);
}
