import { Columns } from "@/lib/base/db/columns";
import type { Transaction } from "@/lib/base/db/database";
import { inChunks, sql, type Sql } from "@/lib/base/db/sql";
import { NO_IDS, packJson } from "./packing";
import { IS_HIDDEN, RAW_BYTES, readBodies } from "./read";
import { NO_CONTENT } from "./stored-event";

// Taking content out of the log. Nothing here locks a row that an append needs.

/** From the commit on, every read shows these events as stubs. Their content stays stored until `stubEvents`. */
export async function hideEvents(
  db: Transaction,
  workspaceId: string,
  seqs: number[],
  taskId: string,
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO hidden_events (workspace_id, task_id, seq) SELECT ${workspaceId}::uuid, ${taskId}, unnest(${seqs}::bigint[])`;
}

export async function hiddenFor(db: Transaction, taskId: string, limit: number): Promise<number[]> {
  const rows = await db.hiddenEvent.findMany({ where: { taskId }, orderBy: { seq: "asc" }, take: limit });
  return rows.map(({ seq }) => Number(seq));
}

/** The hash of each dedupe key stays, so that a retry from Meta is known and kept out. */
export async function stubEvents(db: Transaction, workspaceId: string, seqs: number[]): Promise<void> {
  const where = { workspaceId, seq: { in: seqs } };
  await db.event.updateMany({ where, data: { ...NO_CONTENT, dataSize: null, raw: null, rawSize: null } });
  await db.hiddenEvent.deleteMany({ where });
}

/** For an event about several people, from which one was cut. A stub stays one. */
export async function redactEvent(
  db: Transaction,
  workspaceId: string,
  seq: number,
  data: string,
): Promise<void> {
  await db.event.updateMany({
    where: { workspaceId, seq, data: { not: null } },
    data: {
      data: new TextEncoder().encode(packJson(data, NO_IDS)),
      dataSize: Buffer.byteLength(data),
      isRedacted: true,
    },
  });
}

/** For `events e`: it has the POST at `bodySeq` as its `raw`. A POST's events lie between it and the next POST. */
function usesBody(workspaceId: string, bodySeq: Sql): Sql {
  return sql`e.workspace_id = ${workspaceId}::uuid AND e.body_seq = ${bodySeq} AND e.seq >= ${bodySeq} AND e.seq < coalesce(
    (SELECT later.seq FROM events later WHERE later.workspace_id = ${workspaceId}::uuid AND later.seq > ${bodySeq}
      AND later.body_seq > ${bodySeq} ORDER BY later.seq LIMIT 1), 1::bigint << 62)`;
}

/** The events of one POST were stored in one commit, so they all expire in the same moment as its first. */
export async function deleteExpiredBodies(
  db: Transaction,
  workspaceId: string,
  seqs: number[],
): Promise<void> {
  await db.body.deleteMany({ where: { workspaceId, seq: { in: seqs } } });
}

/** Deletes those of these hidden events' POSTs that no other event shows. Run it before `stubEvents`, which forgets them. */
export async function deleteUnusedBodies(
  db: Transaction,
  workspaceId: string,
  seqs: number[],
): Promise<void> {
  await db.$executeRaw`
    DELETE FROM bodies WHERE workspace_id = ${workspaceId}::uuid AND seq = ANY (ARRAY(
      SELECT own.body_seq FROM (
        SELECT DISTINCT body_seq FROM events WHERE workspace_id = ${workspaceId}::uuid AND seq = ANY (${seqs}::bigint[]) AND raw IS NULL
      ) own
      WHERE NOT EXISTS (
        SELECT FROM events e WHERE ${usesBody(workspaceId, sql`own.body_seq`)} AND NOT ${IS_HIDDEN} OFFSET 0)))`;
}

const BODIES_LOOKED_AT = 5000;
const BYTES_REWRITTEN_AT_ONCE = 256 * 1024;
const REWRITTEN = new Columns<{ seq: number; packed: string; size: number }>({
  seq: "int8",
  packed: "bytea",
  size: "int8",
});

interface UsedBody {
  seq: number;
  bytes: number;
  usedBy: number[];
  receivedAt: Date;
}

function inBatches(bodies: UsedBody[]): UsedBody[][] {
  const batches = new Map<number, UsedBody[]>();
  let bytes = 0;
  for (const body of bodies) {
    const batch = Math.floor((bytes += body.bytes) / BYTES_REWRITTEN_AT_ONCE);
    if (!batches.get(batch)?.push(body)) batches.set(batch, [body]);
  }
  return [...batches.values()];
}

/**
 * Passes through `cut` each of these POSTs that an event still shows as its `raw`. `cut` gives back the same buffer
 * to leave one alone. Gives the events whose `raw` changed.
 */
export async function rewriteBodies(
  db: Transaction,
  workspaceId: string,
  bodySeqs: number[],
  cut: (body: Buffer, receivedAt: Date) => Buffer,
): Promise<number[]> {
  const changed: number[] = [];
  for (const some of inChunks([...new Set(bodySeqs)], BODIES_LOOKED_AT)) {
    const used = await db.$queryRaw<UsedBody[]>`
      SELECT wanted::float8 AS seq, used.* FROM unnest(${some}::bigint[]) wanted, LATERAL (
        SELECT array_agg(e.seq::float8) AS "usedBy", min(received_at) AS "receivedAt", max(${RAW_BYTES}) AS bytes FROM events e
        WHERE ${usesBody(workspaceId, sql`wanted`)} AND NOT ${IS_HIDDEN}
      ) used
      WHERE "usedBy" IS NOT NULL`;
    for (const batch of inBatches(used)) {
      const stored = await readBodies(
        db,
        workspaceId,
        batch.map(({ seq }) => seq),
      );
      const rewritten = batch.flatMap(({ seq, usedBy, receivedAt }) => {
        const before = Buffer.from(stored.get(seq) ?? []);
        const bytes = stored.has(seq) ? cut(before, receivedAt) : before;
        if (bytes === before) return [];
        changed.push(...usedBy);
        return { seq, packed: packJson(bytes.toString(), NO_IDS), size: bytes.length };
      });
      const isRewritten = sql`held.workspace_id = ${workspaceId}::uuid AND held.seq = rewritten.seq
        AND held.seq = ANY (${rewritten.map(({ seq }) => seq)}::bigint[])`;
      await db.$executeRaw`
        WITH rewritten AS ${REWRITTEN.of(rewritten)},
        apart AS (UPDATE bodies held SET bytes = packed, size = rewritten.size FROM rewritten WHERE ${isRewritten})
        UPDATE events held SET raw = packed, raw_size = rewritten.size FROM rewritten WHERE ${isRewritten} AND raw IS NOT NULL`;
    }
  }
  return changed;
}

export async function deleteStubsAt(db: Transaction, workspaceId: string, seqs: number[]): Promise<void> {
  const where = { workspaceId, seq: { in: seqs } };
  await db.event.deleteMany({ where });
  await db.repeat.deleteMany({ where });
  await db.leftOutEvent.deleteMany({ where });
  await db.erasedMessage.deleteMany({ where });
}

/**
 * Makes the events up to `lastSeq` expired for good, however long the window becomes. The mark is the log's own time
 * and never the clock's, which may be wrong: one in the future would expire every event until then.
 */
export async function markExpired(db: Transaction, workspaceId: string, lastSeq: number): Promise<void> {
  await db.$executeRaw`
    WITH mark AS (
      INSERT INTO purge_marks AS held (workspace_id, expired_before)
      SELECT workspace_id, created_at + interval '1 millisecond' FROM events WHERE workspace_id = ${workspaceId}::uuid AND seq = ${lastSeq}::bigint
      ON CONFLICT (workspace_id) DO UPDATE SET expired_before = greatest(held.expired_before, excluded.expired_before)
      RETURNING expired_before
    )
    -- No event is made before the head's time, and so none before the mark.
    UPDATE log_heads SET last_event_at = expired_before FROM mark WHERE workspace_id = ${workspaceId}::uuid AND last_event_at < expired_before`;
}
