import type { Transaction } from "@/lib/base/db/database";
import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { lastSeqOf, markNews } from "@/lib/log/store/head";

/** A follower's place in one workspace's log. */
export interface CursorKey {
  workspaceId: string;
  follower: string;
}

export interface Cursor {
  /** The last event applied. */
  seq: number;
  /** The furthest that it has ever been, which during a rebuild is past `seq`. */
  furthest: number;
}

export interface FollowerStatus {
  appliedSeq: number;
  lastSeq: number;
  isRebuilding: boolean;
  leftOut: number;
}

export function isCursor({ workspaceId, follower }: CursorKey): Sql {
  return sql`workspace_id = ${workspaceId}::uuid AND follower = ${follower}`;
}

/**
 * Holds back the follower until the transaction ends, and outdates what it keeps in memory. Take it before any
 * endpoint, and before the log's head.
 */
export async function lockCursor(db: SqlRunner, { workspaceId, follower }: CursorKey): Promise<Cursor> {
  const [cursor] = await db.$queryRaw<[Cursor]>`
    INSERT INTO cursors AS held (workspace_id, follower) VALUES (${workspaceId}::uuid, ${follower})
    ON CONFLICT (workspace_id, follower) DO UPDATE SET seq = held.seq
    RETURNING seq::float8, greatest(seq, quiet_through)::float8 AS furthest`;
  return cursor;
}

/** Keeps an opt-in follower between two batches until the transaction ends. Unlike `lockCursor`, it does not turn it on. */
export async function holdFollower(db: SqlRunner, key: CursorKey): Promise<void> {
  await db.$queryRaw`SELECT 1 FROM cursors WHERE ${isCursor(key)} FOR UPDATE`;
}

/**
 * Turns an opt-in follower on after `afterSeq`, or else at the end of a workspace's log, and gives the `seq` of that end.
 * One that is on already keeps its place, and is held. It locks the log's head, so call it late.
 */
export async function startFollowing(db: SqlRunner, key: CursorKey, afterSeq?: number): Promise<number> {
  await holdFollower(db, key);
  const seq = await markNews(db, key.workspaceId);
  await db.$queryRaw`
    INSERT INTO cursors (workspace_id, follower, seq) VALUES (${key.workspaceId}::uuid, ${key.follower}, ${afterSeq ?? seq})
    ON CONFLICT DO NOTHING`;
  return seq;
}

/** Turns an opt-in follower off. It will never be given what it has yet to apply. */
export async function stopFollowing(db: SqlRunner, key: CursorKey): Promise<void> {
  await db.$queryRaw`DELETE FROM cursors WHERE ${isCursor(key)}`;
  await db.$queryRaw`DELETE FROM left_out_events WHERE ${isCursor(key)}`;
}

/**
 * Sends the follower back to the start of the log, once it has cleared what it derived. What was left out is tried
 * again. It locks the log's head, so call it late.
 */
export async function rewind(transaction: Transaction, key: CursorKey): Promise<void> {
  const { furthest } = await lockCursor(transaction, key);
  await transaction.cursor.updateMany({
    where: key,
    data: { seq: 0, quietThrough: furthest, isClearing: true },
  });
  await transaction.leftOutEvent.updateMany({ where: key, data: { isDue: true } });
  await markNews(transaction, key.workspaceId);
}

/** SQL for the last `seq` that a follower has applied, in the workspace that `workspaceId` gives. */
export function appliedSeqOf(workspaceId: Sql, follower: string): Sql {
  return sql`coalesce((SELECT seq FROM cursors WHERE workspace_id = ${workspaceId} AND follower = ${follower}), 0)::float8`;
}

export async function followerStatus(db: Transaction, key: CursorKey): Promise<FollowerStatus> {
  const cursor = await db.cursor.findUnique({ where: { workspaceId_follower: key } });
  return {
    appliedSeq: Number(cursor?.seq ?? 0),
    lastSeq: await lastSeqOf(db, key.workspaceId),
    isRebuilding: cursor !== null && (cursor.isClearing || cursor.seq < cursor.quietThrough),
    leftOut: await db.leftOutEvent.count({ where: key }),
  };
}

/** For every workspace: how many events the follower has yet to apply, and how many it has left out. */
export function lagsOf(
  db: SqlRunner,
  follower: string,
): Promise<{ workspaceId: string; lag: number; leftOut: number }[]> {
  return db.$queryRaw`
    SELECT workspace_id AS "workspaceId", last_seq - ${appliedSeqOf(sql`h.workspace_id`, follower)} AS lag,
      (SELECT count(*)::int FROM left_out_events WHERE workspace_id = h.workspace_id AND follower = ${follower}) AS "leftOut"
    FROM log_heads h`;
}
