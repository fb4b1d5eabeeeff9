import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { inChunks, join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { deliveriesOfEvent } from "@/lib/delivery/backlog/find";
import { unfinishedOf } from "@/lib/delivery/backlog/measure";
import { lineOf } from "@/lib/delivery/matching/place-in-backlog";
import { mismatchOf, mismatchOfLabel } from "@/lib/delivery/matching/subscription";
import { labelsOf, readEvents, type EventLabel } from "@/lib/log/store/read";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";
import { MAX_LOOKED_AT, type Pin, type ReplayableStatus, type ReplayFilters } from "./schemas";

export interface ReplayRequest {
  endpoint: EndpointRow;
  filters: ReplayFilters;
  /** When the call arrived, before it waited for another. */
  askedAt: Date;
  /** Left out by a dry run. */
  replayId?: string;
  pin?: Omit<Pin, "matching"> | null;
}

export interface Match {
  seq: number;
  type: string;
  isErased: boolean;
  /** Another replay is already bringing it to this endpoint. */
  isInProgress: boolean;
  /** When its latest delivery ended. */
  endedAt: Date | null;
  /** Its line within `ReplayRequest.replayId`, if the endpoint asks for order. */
  line?: number | null;
}

export interface Scan {
  /** Oldest first. */
  matches: Match[];
  /** The first `seq` that the scan has not covered. */
  nextSeq: number;
}

type Row = Omit<EventLabel, "id" | "seq"> & Match & { hadDelivery: boolean };

/** Events in one statement, and so in one turn of the event loop. */
const CHUNK = 2500;

/** Some events to look at, as a condition on `seq`, and the `seq` after them. */
interface Stretch {
  seqs: Sql;
  nextSeq: number;
}

/** Failures have an index of their own and what is pending is in the backlog, so looking for them need not walk the log. */
async function unsuccessfulSeqs(
  db: SqlRunner,
  endpointId: string,
  statuses: ReplayableStatus[],
  inRange: Sql,
): Promise<number[]> {
  const sources = [...new Set(statuses)].map((status) =>
    status === "pending"
      ? sql`SELECT event_seq FROM ${unfinishedOf(sql`${endpointId}::uuid`)} own WHERE is_pending`
      : sql`SELECT event_seq FROM deliveries WHERE endpoint_id = ${endpointId}::uuid AND status = ${status}`,
  );
  const firsts = sources.map(
    (source) =>
      sql`(SELECT DISTINCT * FROM (${source}) found WHERE ${inRange} ORDER BY 1 LIMIT ${MAX_LOOKED_AT + 1})`,
  );
  const [{ seqs }] = await db.$queryRaw<[{ seqs: number[] }]>`
    SELECT to_json(ARRAY(SELECT * FROM (${join(firsts, " UNION ")}) seqs ORDER BY 1 LIMIT ${MAX_LOOKED_AT + 1})) AS seqs`;
  return seqs;
}

async function stretchesOf(
  db: SqlRunner,
  { endpoint, filters }: ReplayRequest,
  firstSeq: number,
  endSeq: number,
): Promise<Stretch[]> {
  const { status } = filters;
  if (status && !status.includes("succeeded") && !status.includes("missing")) {
    const seqs = await unsuccessfulSeqs(
      db,
      endpoint.id,
      status,
      sql`event_seq >= ${firstSeq}::bigint AND event_seq < ${endSeq}::bigint`,
    );
    const chunks = inChunks(seqs.slice(0, MAX_LOOKED_AT), CHUNK);
    return chunks.map((chunk, index) => ({
      seqs: sql`seq = ANY (${chunk}::bigint[])`,
      nextSeq: seqs[index * CHUNK + chunk.length] ?? endSeq,
    }));
  }
  const count = Math.ceil(Math.min(Math.max(0, endSeq - firstSeq), MAX_LOOKED_AT) / CHUNK);
  return Array.from({ length: count }, (_, index) => {
    const from = firstSeq + index * CHUNK;
    const nextSeq = Math.min(from + CHUNK, endSeq);
    return { seqs: sql`seq >= ${from}::bigint AND seq < ${nextSeq}::bigint`, nextSeq };
  });
}

function readRows(
  db: SqlRunner,
  { endpoint, filters, askedAt, pin }: ReplayRequest,
  seqs: Sql,
): Promise<Row[]> {
  // A replay that waits for a retry is replaced only by a call that asks for failed deliveries.
  const isUnfinished = filters.status?.includes("failed")
    ? sql`latest.status = 'pending'`
    : sql`latest.finished_at IS NULL`;
  return db.$queryRaw`
    SELECT e.seq::float8, type, "phoneNumberId", "onlyEndpointId", "isErased", latest.id IS NOT NULL AS "hadDelivery",
      latest.finished_at AS "endedAt",
      -- One that finished after this call arrived ran at the same time as it.
      (latest.is_replay AND latest.status <> 'cancelled' AND (${isUnfinished} OR latest.finished_at > ${askedAt})) IS TRUE AS "isInProgress"
    FROM (SELECT * FROM ${labelsOf(endpoint.workspaceId)} e WHERE ${seqs}) e
    LEFT JOIN LATERAL (
      SELECT * FROM ${deliveriesOfEvent(endpoint.workspaceId, sql`e.seq`)} chains
      WHERE endpoint_id = ${endpoint.id}::uuid ORDER BY status = 'cancelled', id DESC LIMIT 1
    ) latest ON TRUE
    WHERE ${filters.status ? sql`coalesce(nullif(latest.status::text, 'cancelled'), 'missing') IN (${join(filters.status)})` : sql`TRUE`}
      AND (latest.finished_at > ${pin?.endedBy ?? null}::timestamptz) IS NOT TRUE
    ORDER BY e.seq`;
}

function isWanted({ endpoint, filters }: ReplayRequest, row: Row): boolean {
  const mismatch = mismatchOfLabel(endpoint, row);
  // A stub has lost its number, so only a delivery shows that it was for this endpoint.
  const isTaken =
    mismatch === undefined || (mismatch === "number_not_subscribed" && row.isErased && row.hadDelivery);
  return isTaken && matchesEventType(filters.event_types ?? ["*"], row.type);
}

const MAX_LOADED_BYTES = 8 * 1024 * 1024;

/** A filter and a line need the events themselves, which are otherwise not read. */
async function withContent(
  db: SqlRunner,
  { endpoint, replayId }: ReplayRequest,
  rows: Row[],
): Promise<Match[]> {
  if (endpoint.filter === null && (endpoint.ordering === "none" || !replayId)) return rows;
  const lines = new Map<number, number | null>();
  for (let seqs = rows.flatMap(({ seq, isErased }) => (isErased ? [] : seq)); seqs.length > 0;) {
    const query = {
      where: sql`e.seq = ANY (${seqs}::bigint[])`,
      limit: seqs.length,
      maxBytes: MAX_LOADED_BYTES,
    };
    const { events, more } = await readEvents(db, endpoint.workspaceId, query);
    for (const event of events)
      if (mismatchOf(endpoint, event) === undefined) lines.set(event.seq, lineOf(endpoint, event, replayId));
    seqs = more ? seqs.filter((seq) => seq > (events.at(-1)?.seq ?? Infinity)) : [];
  }
  // No filter can judge a stub, so only a delivery shows that it was for this endpoint.
  return rows
    .filter(({ seq, isErased, hadDelivery }) =>
      isErased ? endpoint.filter === null || hadDelivery : lines.has(seq),
    )
    .map((row) => ({ ...row, line: lines.get(row.seq) }));
}

/**
 * Goes through the events from `firstSeq` up to but not including `endSeq`, and yields those that the request matches.
 * It looks at no more than `MAX_LOOKED_AT`, so the last `nextSeq` may be short of the end.
 */
export async function* scanEvents(
  db: SqlRunner,
  request: ReplayRequest,
  firstSeq: number,
  endSeq: number,
): AsyncGenerator<Scan> {
  for (const { seqs, nextSeq } of await stretchesOf(db, request, firstSeq, endSeq)) {
    const wanted = (await readRows(db, request, seqs)).filter((row) => isWanted(request, row));
    yield { matches: await withContent(db, request, wanted), nextSeq };
  }
}
