import type { Transaction } from "@/lib/base/db/database";

/** Until the transaction ends no snapshot is taken, so none can copy what it removes. */
export async function holdSnapshots(transaction: Transaction, workspaceId: string): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`snapshots ${workspaceId}`}, 0))`;
}

/** False while `holdSnapshots` is in force. Any number of transactions may take snapshots at once. */
export async function mayTakeSnapshots(transaction: Transaction, workspaceId: string): Promise<boolean> {
  const [lock] = await transaction.$queryRaw<{ granted: boolean }[]>`
    SELECT pg_try_advisory_xact_lock_shared(hashtextextended(${`snapshots ${workspaceId}`}, 0)) AS granted`;
  return lock?.granted ?? false;
}
