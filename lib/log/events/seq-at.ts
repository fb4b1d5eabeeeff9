import type { Transaction } from "@/lib/base/db/database";
import { idBoundAt } from "@/lib/base/ids";

/**
 * The `seq` of the first event made at or after `time`, or one past the end of the log. Time never goes
 * backwards in a log, so every range of time is a range of `seq`.
 */
export async function firstSeqAt(db: Transaction, workspaceId: string, time: Date): Promise<number> {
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
