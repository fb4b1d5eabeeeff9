import type { Counter } from "@/lib/base/counting/counter";
import { Columns } from "@/lib/base/db/columns";
import { sql, write, type SqlRunner } from "@/lib/base/db/sql";
import type { TakenRow } from "./take";

// A dead letter is an event whose delivery to an endpoint died. It needs attention until a replay of it succeeds.

interface Letter {
  endpointId: string;
  eventSeq: number;
  /** When the dead delivery was made. Null if only a replay died. */
  originalAt: Date | null;
}

const LETTERS = new Columns<Letter>({ endpointId: "uuid", eventSeq: "int8", originalAt: "timestamptz" });

/** One for each event and endpoint, although several of its chains may have ended together. */
function lettersOf(rows: TakenRow[]): Letter[] {
  const letters = new Map<string, Letter>();
  for (const { endpointId, eventSeq, madeAt, isReplay } of rows) {
    const key = `${endpointId} ${eventSeq}`;
    if (!isReplay || !letters.has(key))
      letters.set(key, {
        endpointId,
        eventSeq,
        originalAt: isReplay ? null : new Date(madeAt),
      });
  }
  return [...letters.values()];
}

export async function openDeadLetters(
  db: SqlRunner,
  workspaceId: string,
  dead: TakenRow[],
  counter: Counter,
): Promise<void> {
  if (dead.length === 0) return;
  for (const { endpointId, madeAt } of dead) counter.add(endpointId, madeAt, "deaths");
  const upsert = sql`
    INSERT INTO dead_letters AS letter (workspace_id, endpoint_id, event_seq, original_at)
    SELECT ${workspaceId}::uuid, * FROM ${LETTERS.of(lettersOf(dead))} died ON CONFLICT (endpoint_id, event_seq) DO UPDATE`;
  const opened = await db.$queryRaw<{ endpointId: string }[]>`
    ${upsert} SET dismissed = FALSE WHERE letter.dismissed RETURNING endpoint_id AS "endpointId"`;
  const at = (dead[0] as TakenRow).madeAt;
  for (const { endpointId } of opened) counter.add(endpointId, at, "unresolved");
  // A replay of the event may have died first.
  await write(
    db,
    sql`${upsert} SET original_at = excluded.original_at WHERE letter.original_at IS NULL AND excluded.original_at IS NOT NULL`,
  );
}

export async function closeDeadLetters(db: SqlRunner, replays: TakenRow[], counter: Counter): Promise<void> {
  if (replays.length === 0) return;
  const closed = await db.$queryRaw<(Omit<Letter, "eventSeq"> & { dismissed: boolean })[]>`
    DELETE FROM dead_letters WHERE ctid = ANY (ARRAY(
      SELECT (SELECT ctid FROM dead_letters WHERE endpoint_id = replayed."endpointId" AND event_seq = replayed."eventSeq")
      FROM ${LETTERS.of(lettersOf(replays))} replayed))
    RETURNING endpoint_id AS "endpointId", original_at AS "originalAt", dismissed`;
  const at = (replays[0] as TakenRow).madeAt;
  for (const { endpointId, originalAt, dismissed } of closed) {
    if (!dismissed) counter.add(endpointId, at, "unresolved", -1);
    if (originalAt) counter.add(endpointId, originalAt.getTime(), "recovered");
  }
}

/** Those that need attention among the events from `firstSeq` to just before `endSeq`. */
export async function countDeadLetters(
  db: SqlRunner,
  workspaceId: string,
  firstSeq: number,
  endSeq: number,
): Promise<number> {
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int AS count FROM endpoints e, LATERAL (
      SELECT FROM dead_letters WHERE endpoint_id = e.id AND event_seq >= ${firstSeq}::bigint AND event_seq < ${endSeq}::bigint
        AND NOT dismissed OFFSET 0) letter
    WHERE e.workspace_id = ${workspaceId}::uuid`;
  return count;
}
