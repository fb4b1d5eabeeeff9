import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";
import { makeSnapshots } from "./make-snapshots";
import { mayTakeSnapshots } from "./snapshot-lock";

type Snapshots = Map<number, Uint8Array>;

async function readStored(db: Transaction, workspaceId: string, seqs: number[]): Promise<Snapshots> {
  const rows = await db.snapshot.findMany({ where: { workspaceId, seq: { in: seqs } } });
  return new Map(rows.map(({ seq, body }) => [Number(seq), body]));
}

async function take({ db, vault }: Services, workspaceId: string, seqs: number[]): Promise<Snapshots> {
  return db.$transaction(async (transaction) => {
    if (!(await mayTakeSnapshots(transaction, workspaceId))) return new Map();
    const cursor = await transaction.inboxCursor.findUnique({ where: { workspaceId } });
    // Read under the lock, since an event may have been erased after the caller read it.
    const events = await transaction.event.findMany({
      where: { workspaceId, seq: { in: seqs, lte: cursor?.seq ?? 0 }, data: { not: null } },
      orderBy: { seq: "asc" },
    });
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
