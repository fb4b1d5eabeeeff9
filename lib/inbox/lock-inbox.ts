import type { Transaction } from "@/lib/base/db/database";

interface Position {
  /** The last event applied. */
  seq: bigint;
  /** The furthest that the inbox has ever been, which during a rebuild is past `seq`. */
  furthest: bigint;
}

/**
 * Holds back the follower until the transaction ends, and outdates what it keeps in memory. Take it before any
 * endpoint, and before the log's head.
 */
export async function lockInbox(transaction: Transaction, workspaceId: string): Promise<Position> {
  const [cursor] = await transaction.$queryRaw<Position[]>`
    INSERT INTO inbox_cursors AS held (workspace_id) VALUES (${workspaceId}::uuid)
    ON CONFLICT (workspace_id) DO UPDATE SET seq = held.seq
    RETURNING seq, greatest(seq, quiet_through) AS furthest`;
  return cursor ?? { seq: 0n, furthest: 0n };
}
