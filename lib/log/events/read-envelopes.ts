import { Prisma } from "@/lib/base/db/generated/client";
import { envelopeParts } from "./envelope";
import { loadOutcomes } from "./event-outcomes";
import { windowStart, withinWindow, type Log } from "./retention-window";

export interface EnvelopeQuery {
  /** SQL over `events e`. */
  where: Prisma.Sql;
  order: "asc" | "desc";
  limit: number;
  /** One envelope is always read, however large. */
  maxBytes: number;
  includeRaw: boolean;
  includeOutcome?: boolean;
}

export interface EnvelopeBatch {
  envelopes: { seq: number; parts: Uint8Array[] }[];
  more: boolean;
}

/** Generous for the field names and the fields of fixed length. */
const ENVELOPE_OVERHEAD_BYTES = 400;

/** Each body once, however many events share it. */
export async function loadBodies(
  { db, workspaceId }: Pick<Log, "db" | "workspaceId">,
  bodySeqs: (bigint | null)[],
): Promise<Map<bigint | null, Uint8Array>> {
  const wanted = [...new Set(bodySeqs)].filter((seq) => seq !== null);
  const bodies =
    wanted.length === 0 ? [] : await db.body.findMany({ where: { workspaceId, seq: { in: wanted } } });
  return new Map(bodies.map(({ seq, bytes }) => [seq, bytes]));
}

/** Sizes are read first, so that no more is loaded than will be sent. */
export async function readEnvelopes(
  log: Log,
  { where, order, limit, maxBytes, includeRaw, includeOutcome }: EnvelopeQuery,
): Promise<EnvelopeBatch> {
  const { db, workspaceId } = log;
  const rawBytes = includeRaw
    ? Prisma.sql`(SELECT octet_length(b.bytes) FROM bodies b WHERE b.workspace_id = e.workspace_id AND b.seq = e.body_seq)`
    : Prisma.sql`0`;
  const sizes = await db.$queryRaw<{ seq: bigint; bytes: number }[]>`
    SELECT e.seq, coalesce(octet_length(e.data), 0) + coalesce(${rawBytes}, 0) + octet_length(concat(
      e.type, e.phone_number_id, e.waba_id, e.wamid, e.wa_id, e.user_id, e.group_id, e.dedupe_key)) AS bytes
    FROM events e
    WHERE e.workspace_id = ${workspaceId}::uuid AND ${where}
    ORDER BY e.seq ${Prisma.raw(order)} LIMIT ${limit + 1}`;
  let total = 0;
  const chosen = sizes
    .slice(0, limit)
    .filter(({ bytes }, index) => (total += bytes + ENVELOPE_OVERHEAD_BYTES) <= maxBytes || index === 0);
  if (chosen.length === 0) return { envelopes: [], more: false };

  const [stored, start] = await Promise.all([
    db.event.findMany({
      where: { workspaceId, seq: { in: chosen.map(({ seq }) => seq) } },
      orderBy: { seq: order },
    }),
    windowStart(log),
  ]);
  const events = stored.map((event) => withinWindow(event, start));
  const bodies = includeRaw
    ? await loadBodies(
        log,
        events.map(({ bodySeq }) => bodySeq),
      )
    : undefined;
  const outcomeOf = includeOutcome ? await loadOutcomes(log, events) : undefined;
  return {
    envelopes: events.map((event) => ({
      seq: Number(event.seq),
      parts: envelopeParts(event, bodies && (bodies.get(event.bodySeq) ?? null), outcomeOf?.(event)),
    })),
    more: sizes.length > chosen.length,
  };
}
