import type { Transaction } from "@/lib/base/db/database";

/**
 * Holds back appends until the transaction ends, and gives the last `seq`. Meta waits meanwhile, so take it
 * last and after any lock on an endpoint.
 */
export async function lockLog(transaction: Transaction, workspaceId: string): Promise<bigint> {
  // An update rather than a lock, so that `insertEventsIfUnchanged` can tell that the log was held.
  const [head] = await transaction.$queryRaw<{ last_seq: bigint }[]>`
    UPDATE log_heads SET last_seq = last_seq WHERE workspace_id = ${workspaceId}::uuid RETURNING last_seq`;
  return head?.last_seq ?? 0n;
}
