import { maySee } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import { SECOND } from "@/lib/base/clock";
import type { Database } from "@/lib/base/db/database";
import type { Replay as ReplayRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page } from "@/lib/base/pages";
import type { Services } from "@/lib/base/process/services";
import {
  replayProgressSchema,
  replaySchema,
  type ListReplaysInput,
  type Replay,
  type ReplayProgress,
} from "./schemas";

interface Tally {
  progress: ReplayProgress;
  finishedAt: Date | null;
}

async function tally(db: Database, replay: ReplayRow): Promise<Tally> {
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
  const cancelled = Math.max(0, replay.queued - waiting - retrying - succeeded - dead);
  const lastEnd = Math.max(
    ...groups.map(({ _max }) => _max.finishedAt?.getTime() ?? 0),
    replay.createdAt.getTime(),
  );
  return {
    progress: { waiting, retrying, succeeded, dead, cancelled },
    finishedAt: waiting + retrying === 0 && replay.queueingUntilSeq === null ? new Date(lastEnd) : null,
  };
}

function statusOf({ cancelledAt }: ReplayRow, { progress, finishedAt }: Tally): Replay["status"] {
  const tried = progress.succeeded + progress.retrying + progress.dead;
  if (cancelledAt || (finishedAt && tried === 0 && progress.cancelled > 0)) return "cancelled";
  if (finishedAt) return "completed";
  return tried > 0 ? "running" : "queued";
}

async function showReplay({ db }: Context, replay: ReplayRow): Promise<Replay> {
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
    is_queueing: replay.queueingUntilSeq !== null,
    progress: counted.progress,
    created_by: replay.createdBy,
    created_at: replay.createdAt.toISOString(),
    finished_at: isoOrNull(counted.finishedAt),
  };
}

export async function getReplay(context: Context, id: string): Promise<Replay> {
  const replay = await context.db.replay.findUnique({ where: { id, workspaceId: context.workspaceId } });
  if (!replay || !maySee(context, replay.endpointId)) throw notFound("replay");
  return showReplay(context, replay);
}

export async function listReplays(
  context: Context,
  { endpoint_id, limit, cursor }: ListReplaysInput,
): Promise<Page<Replay>> {
  const rows = await context.db.replay.findMany({
    where: { workspaceId: context.workspaceId, endpointId: { in: endpoint_id }, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const page = toPage(rows, limit, ({ id }) => id);
  const data: Replay[] = [];
  // In turn, so that a page of running replays takes one connection and not the whole pool.
  for (const row of page.data) if (maySee(context, row.endpointId)) data.push(await showReplay(context, row));
  return { ...page, data };
}

export const SETTLE_EVERY_MS = 30 * SECOND;

/** Keeps the final counts of replays that have ended, so that they need not be counted again. */
export async function settleReplays({ db }: Services): Promise<void> {
  for (const replay of await db.replay.findMany({ where: { finishedAt: null } })) {
    const counted = await tally(db, replay);
    if (counted.finishedAt) await db.replay.updateMany({ where: { id: replay.id }, data: counted });
  }
}
