import type { Transaction } from "@/lib/base/db/database";
import { Prisma } from "@/lib/base/db/generated/client";
import { fromStoredText } from "@/lib/log/messages/logged-event";
import { withoutFacts } from "@/lib/whatsapp/without-facts";
import { cutPerson } from "./cut-person";
import type { Person } from "./find-person";
import { mentions, type Traces } from "./find-traces";

interface Found {
  seq: bigint;
  /** The events that still have it as their `raw`. */
  usedBy: string[];
  receivedAt: Date | null;
}

const NO_ENTRIES = Buffer.from('{"object":"whatsapp_business_account","entry":[]}');

/**
 * Runs once the person's events are stubs. It deletes the POSTs that held nothing else and rewrites the rest,
 * among them those in which Meta repeated the person's facts. Gives the events whose `raw` changed.
 */
export async function eraseFromBodies(
  db: Transaction,
  workspaceId: string,
  person: Person,
  { own, shared, ids }: Traces,
): Promise<bigint[]> {
  const bodySeqs = [...own, ...shared].flatMap(({ bodySeq }) => bodySeq ?? []);
  const found = await db.$queryRaw<Found[]>`
    WITH wanted AS (
      SELECT unnest(${bodySeqs}::bigint[]) AS seq
      UNION
      SELECT seq FROM bodies WHERE workspace_id = ${workspaceId}::uuid AND has_repeats AND ${mentions(Prisma.sql`bytes`, person)}
    )
    SELECT wanted.seq, coalesce(used.seqs, '{}') AS "usedBy", used.received_at AS "receivedAt"
    FROM wanted, LATERAL (
      -- A body's events lie between it and the next body.
      SELECT array_agg(e.seq::text) AS seqs, min(received_at) AS received_at FROM events e
      WHERE workspace_id = ${workspaceId}::uuid AND e.seq >= wanted.seq AND body_seq = wanted.seq AND e.seq < coalesce(
        (SELECT min(b.seq) FROM bodies b WHERE b.workspace_id = ${workspaceId}::uuid AND b.seq > wanted.seq), 1::bigint << 62)
    ) used`;
  const unused = found.filter(({ usedBy }) => usedBy.length === 0).map(({ seq }) => seq);
  await db.$executeRaw`DELETE FROM bodies WHERE workspace_id = ${workspaceId}::uuid AND seq = ANY (${unused}::bigint[])`;

  const keys = new Set(own.flatMap(({ dedupeKey }) => fromStoredText(dedupeKey) ?? []));
  const changed: bigint[][] = [];
  for (const { seq, usedBy, receivedAt } of found) {
    if (receivedAt === null) continue;
    const where = { workspaceId_seq: { workspaceId, seq } };
    const stored = await db.body.findUnique({ where });
    if (!stored) continue;
    const before = Buffer.from(stored.bytes);
    const after = cutPerson(withoutFacts(before, receivedAt, keys), ids) ?? NO_ENTRIES;
    if (after === before) continue;
    await db.body.update({ where, data: { bytes: new Uint8Array(after) }, select: { seq: true } });
    changed.push(usedBy.map(BigInt));
  }
  return changed.flat();
}
