import { empty, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import { idBoundAt } from "@/lib/base/ids";

/** The end of a workspace's log: one row, which whoever appends must lock. */
export interface Head {
  workspaceId: string;
  lastSeq: number;
  lastEventAt: Date | null;
  modesVersion: number;
}

/**
 * Holds back every append until the transaction ends, which is what makes `seq` gapless and in commit order. Meta
 * waits meanwhile, so take it last, and only for a moment. Clients' heads go before their parent's.
 */
export function lockHeads(db: SqlRunner, workspaceIds: string[], { skipBusy = false } = {}): Promise<Head[]> {
  return db.$queryRaw`
    SELECT workspace_id AS "workspaceId", last_seq::float8 AS "lastSeq", last_event_at AS "lastEventAt", modes_version AS "modesVersion"
    FROM log_heads WHERE workspace_id = ANY (${workspaceIds}::uuid[]) ORDER BY workspace_id FOR UPDATE ${skipBusy ? sql`SKIP LOCKED` : empty}`;
}

export async function lockHead(db: SqlRunner, workspaceId: string): Promise<Head> {
  const [head] = await lockHeads(db, [workspaceId]);
  if (!head) throw new PosternError("not_found", "This workspace no longer exists.");
  return head;
}

/** Makes the followers look at this log, as an append does, and gives its last `seq`. It locks the head. */
export async function markNews(db: SqlRunner, workspaceId: string): Promise<number> {
  const [head] = await db.$queryRaw<{ seq: number }[]>`
    UPDATE log_heads SET has_news = TRUE WHERE workspace_id = ${workspaceId}::uuid RETURNING last_seq::float8 AS seq`;
  return head?.seq ?? 0;
}

export async function lastSeqOf(db: SqlRunner, workspaceId: string): Promise<number> {
  const [head] = await db.$queryRaw<{ seq: number }[]>`
    SELECT last_seq::float8 AS seq FROM log_heads WHERE workspace_id = ${workspaceId}::uuid`;
  return head?.seq ?? 0;
}

/** The time of the log's newest event. No event will be made before it. */
export async function timeOfLog(db: SqlRunner, workspaceId: string): Promise<Date | null> {
  const [head] = await db.$queryRaw<{ time: Date | null }[]>`
    SELECT last_event_at AS time FROM log_heads WHERE workspace_id = ${workspaceId}::uuid`;
  return head?.time ?? null;
}

/** The logs whose newest event was made after `time`. A client's counts as its parent's. */
export function logsAheadOf(db: SqlRunner, time: Date): Promise<{ workspaceId: string; time: Date }[]> {
  return db.$queryRaw`
    SELECT (SELECT coalesce(parent_id, id) FROM workspaces WHERE id = workspace_id) AS "workspaceId", max(last_event_at) AS time
    FROM log_heads WHERE last_event_at > ${time} GROUP BY 1`;
}

/**
 * The `seq` of the first event made at or after `time`, or one past the end of the log. Time never goes
 * backwards in a log, so every range of time is a range of `seq`.
 */
export async function firstSeqAt(db: SqlRunner, workspaceId: string, time: Date): Promise<number> {
  const [row] = await db.$queryRaw<{ seq: bigint }[]>`
    WITH earliest AS (
      SELECT id FROM events
      WHERE workspace_id = ${workspaceId}::uuid AND id >= ${idBoundAt("evt", time)}
      ORDER BY id LIMIT 1
    ),
    -- Ids that different processes made within one millisecond are in no order.
    same_millisecond AS MATERIALIZED (
      SELECT seq FROM events
      WHERE workspace_id = ${workspaceId}::uuid
        AND id >= (SELECT id FROM earliest) AND id < (SELECT left(id, 14) || '~' FROM earliest)
    )
    SELECT coalesce((SELECT min(seq) FROM same_millisecond), last_seq + 1) AS seq
    FROM log_heads WHERE workspace_id = ${workspaceId}::uuid`;
  return Number(row?.seq ?? 1);
}

/** SQL for when the first event or stub after `seq` was made. */
export function timeOfEventAfter(workspaceId: Sql, seq: Sql): Sql {
  return sql`(SELECT created_at FROM events WHERE workspace_id = ${workspaceId} AND seq > ${seq} ORDER BY seq LIMIT 1)`;
}
