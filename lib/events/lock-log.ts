import type { Transaction } from "@/lib/infra/db/database";

/**
 * Holds back appends until the transaction ends, and gives the last `seq`. Meta waits meanwhile, so take it
 * last and after any lock on an endpoint.
 */
export async function lockLog(transaction: Transaction, workspaceId: string): Promise<bigint> {
  const [head] = await transaction.$queryRaw<{ last_seq: bigint }[]>`
    SELECT last_seq FROM log_heads WHERE workspace_id = ${workspaceId}::uuid FOR UPDATE`;
  return head?.last_seq ?? 0n;
}
