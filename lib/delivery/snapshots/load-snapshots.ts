import type { Transaction } from "@/lib/base/db/database";
import { sql, type Sql } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { appliedSeqOf } from "@/lib/log/follow/cursor";
import { eventsAt } from "@/lib/log/store/read";
import { makeSnapshots } from "./make-snapshots";

// A snapshot is an event's body in the cosend format: the message as it stood at that event. It is stored when a
// delivery first needs it, so that every attempt sends the same bytes.

/** SQL for the last `seq` of which a snapshot can be taken. Only the inbox knows which events are about one message. */
export function snapshotsReach(workspaceId: Sql): Sql {
  return appliedSeqOf(workspaceId, "inbox");
}

/** Until the transaction ends no snapshot is taken, so none can copy what it removes. */
export async function holdSnapshots(transaction: Transaction, workspaceId: string): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`snapshots ${workspaceId}`}, 0))`;
}

/** False while `holdSnapshots` is in force. Any number of transactions may take snapshots at once. */
async function mayTakeSnapshots(transaction: Transaction, workspaceId: string): Promise<boolean> {
  const [lock] = await transaction.$queryRaw<{ granted: boolean }[]>`
    SELECT pg_try_advisory_xact_lock_shared(hashtextextended(${`snapshots ${workspaceId}`}, 0)) AS granted`;
  return lock?.granted ?? false;
}

type Snapshots = Map<number, Uint8Array>;

async function readStored(db: Transaction, workspaceId: string, seqs: number[]): Promise<Snapshots> {
  const rows = await db.snapshot.findMany({ where: { workspaceId, seq: { in: seqs } } });
  return new Map(rows.map(({ seq, body }) => [Number(seq), body]));
}

async function take({ db, vault }: Services, workspaceId: string, seqs: number[]): Promise<Snapshots> {
  return db.$transaction(async (transaction) => {
    if (!(await mayTakeSnapshots(transaction, workspaceId))) return new Map();
    const [{ appliedSeq }] = await transaction.$queryRaw<[{ appliedSeq: number }]>`
      SELECT ${snapshotsReach(sql`${workspaceId}::uuid`)} AS "appliedSeq"`;
    // Read under the lock, since an event may have been erased after the caller read it.
    const applied = await eventsAt(
      transaction,
      workspaceId,
      seqs.filter((seq) => seq <= appliedSeq),
    );
    const events = applied.filter(({ data }) => data !== null);
    const made = await makeSnapshots(transaction, vault, workspaceId, events);
    const { count } = await transaction.snapshot.createMany({
      data: made.map((snapshot) => ({ ...snapshot, workspaceId })),
      skipDuplicates: true,
    });
    // Where another endpoint's delivery came first, its snapshot is the one.
    if (count < made.length) return readStored(transaction, workspaceId, seqs);
    return new Map(made.map(({ seq, body }) => [seq, body]));
  });
}

/** The events' `cosend` bodies by `seq`, taking those that do not exist yet. One that cannot be taken now is left out. */
export async function loadSnapshots(
  services: Services,
  workspaceId: string,
  seqs: number[],
): Promise<Snapshots> {
  const stored = await readStored(services.db, workspaceId, seqs);
  const missing = seqs.filter((seq) => !stored.has(seq));
  return missing.length === 0
    ? stored
    : new Map([...stored, ...(await take(services, workspaceId, missing))]);
}
