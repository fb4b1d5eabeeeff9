import type { Transaction } from "@/lib/base/db/database";
import { milliseconds, raw, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { unpackJson, unpackKey, type RowIds } from "./packing";
import { NO_CONTENT, type StoredEvent } from "./stored-event";

// Every read of an event's content is in this file or built from it, so that none can show a hidden event.

/** For a row of `events e`. OFFSET 0 keeps it one look-up for each row, however many are hidden. */
export const IS_HIDDEN = sql`EXISTS (SELECT FROM hidden_events WHERE workspace_id = e.workspace_id AND seq = e.seq OFFSET 0)`;

/** Times are milliseconds and payloads are packed text, which the driver reads far faster than timestamps and hex. */
export interface EventRow extends Omit<StoredEvent, "createdAt" | "receivedAt"> {
  createdAt: number;
  receivedAt: number;
  isHidden: boolean;
}

const EVENT_COLUMNS = sql`
  e.id, e.seq::float8, e.type, ${milliseconds("e.created_at")} AS "createdAt", ${milliseconds("e.received_at")} AS "receivedAt",
  e.source_id AS "sourceId", e.is_test AS "isTest", e.only_endpoint_id AS "onlyEndpointId", e.body_seq::float8 AS "bodySeq",
  e.phone_number_id AS "phoneNumberId", e.waba_id AS "wabaId", e.wamid, e.wa_id AS "waId", e.user_id AS "userId",
  e.group_id AS "groupId", e.dedupe_key AS "dedupeKey", convert_from(e.data, 'UTF8') AS data, ${IS_HIDDEN} AS "isHidden"`;

export function toEvent(row: EventRow): StoredEvent {
  const content = row.isHidden ? NO_CONTENT : row;
  return {
    id: row.id,
    seq: row.seq,
    type: row.type,
    createdAt: new Date(row.createdAt),
    receivedAt: new Date(row.receivedAt),
    sourceId: row.sourceId,
    isTest: row.isTest,
    onlyEndpointId: row.onlyEndpointId,
    bodySeq: content.bodySeq,
    phoneNumberId: content.phoneNumberId,
    wabaId: content.wabaId,
    wamid: content.wamid,
    waId: content.waId,
    userId: content.userId,
    groupId: content.groupId,
    dedupeKey: unpackKey(content),
    data: content.data && unpackJson(content.data, row),
  };
}

/** Oldest first. One whose stub has been deleted is left out. */
export async function eventsAt(db: SqlRunner, workspaceId: string, seqs: number[]): Promise<StoredEvent[]> {
  const rows = await db.$queryRaw<EventRow[]>`
    SELECT ${EVENT_COLUMNS} FROM unnest(${[...new Set(seqs)].sort((a, b) => a - b)}::bigint[]) wanted,
      LATERAL (SELECT * FROM events WHERE workspace_id = ${workspaceId}::uuid AND seq = wanted LIMIT 1) e`;
  return rows.map(toEvent);
}

export interface EventQuery {
  /** SQL over `events e`, which may name its identifiers but not its content. */
  where: Sql;
  order?: "asc" | "desc";
  limit: number;
  /** One event is always read, however large. */
  maxBytes: number;
  /** Whether each event's `raw` counts towards `maxBytes`, because the caller will load it. */
  countsRaw?: boolean;
}

/** Generous for an envelope's field names and its fields of fixed length. */
const OVERHEAD_BYTES = raw("400");
// Sizes are those of the unpacked text. A row of release 0.1.0 notes none, and is not packed.
const DATA_BYTES = sql`coalesce(e.data_size, octet_length(e.data), 0)`;
const BODY_BYTES = sql`coalesce(size, octet_length(bytes))`;
/** For a row of `events e`. */
export const RAW_BYTES = sql`coalesce(
  e.raw_size, (SELECT ${BODY_BYTES} FROM bodies WHERE workspace_id = e.workspace_id AND seq = e.body_seq), 0)`;
export const SMALL_BODY_BYTES = 4096;

/** Sizes are added up in the database, so no more is loaded than is given. */
export async function readEvents(
  db: SqlRunner,
  workspaceId: string,
  { where, order = "asc", limit, maxBytes, countsRaw }: EventQuery,
): Promise<{ events: StoredEvent[]; more: boolean }> {
  const rows = await db.$queryRaw<(EventRow & { hasNext: boolean })[]>`
    SELECT ${EVENT_COLUMNS}, has_next AS "hasNext" FROM (
      SELECT *, row_number() OVER so_far AS place, lead(TRUE, 1, FALSE) OVER so_far AS has_next,
        sum(${DATA_BYTES} + ${countsRaw ? RAW_BYTES : sql`0`} + ${OVERHEAD_BYTES} + octet_length(
          concat(type, phone_number_id, waba_id, wamid, wamid, wa_id, user_id, group_id, dedupe_key))) OVER so_far AS bytes_so_far
      FROM (
        SELECT * FROM events e WHERE e.workspace_id = ${workspaceId}::uuid AND ${where} ORDER BY e.seq ${raw(order)} LIMIT ${limit + 1}
      ) e
      WINDOW so_far AS (ORDER BY seq ${raw(order)} ROWS UNBOUNDED PRECEDING)
    ) e
    WHERE place = 1 OR (place <= ${limit} AND bytes_so_far <= ${maxBytes})`;
  return { events: rows.map(toEvent), more: rows.at(-1)?.hasNext ?? false };
}

export async function eventWithId(
  db: SqlRunner,
  workspaceId: string,
  id: string,
): Promise<StoredEvent | undefined> {
  return (await readEvents(db, workspaceId, { where: sql`e.id = ${id}`, limit: 1, maxBytes: 0 })).events[0];
}

/** Meta's POSTs by `bodySeq`, each once however many events share it. */
export async function readBodies(
  db: SqlRunner,
  workspaceId: string,
  bodySeqs: (number | null)[],
): Promise<Map<number | null, Uint8Array>> {
  const wanted = [...new Set(bodySeqs)].filter((seq) => seq !== null);
  if (wanted.length === 0) return new Map();
  const bodies = await db.$queryRaw<(RowIds & { seq: number; packed: string })[]>`
    SELECT wanted::float8 AS seq, convert_from(raw, 'UTF8') AS packed, wamid, phone_number_id AS "phoneNumberId", waba_id AS "wabaId"
    FROM unnest(${wanted}::bigint[]) wanted, LATERAL (
      SELECT raw, wamid, phone_number_id, waba_id FROM events WHERE workspace_id = ${workspaceId}::uuid AND seq = wanted AND raw IS NOT NULL
      UNION ALL
      SELECT bytes, NULL, NULL, NULL FROM bodies WHERE workspace_id = ${workspaceId}::uuid AND seq = wanted
      LIMIT 1
    ) body`;
  return new Map(bodies.map((body) => [body.seq, Buffer.from(unpackJson(body.packed, body))]));
}

/** How often Meta has sent each of these events, by `seq`. */
export async function timesReceived(
  db: SqlRunner,
  workspaceId: string,
  seqs: number[],
): Promise<Map<number, number>> {
  const rows = await db.$queryRaw<{ seq: number; times: number }[]>`
    SELECT seq::float8, times_received + coalesce((SELECT times FROM repeats WHERE workspace_id = e.workspace_id AND seq = e.seq), 0) AS times
    FROM events e WHERE workspace_id = ${workspaceId}::uuid AND seq = ANY (${seqs}::bigint[])`;
  return new Map(rows.map(({ seq, times }) => [seq, times]));
}

export interface Stretch {
  afterSeq: number;
  throughSeq: number;
}

export interface StatusOutline {
  seq: number;
  /** Milliseconds. */
  createdAt: number;
  phoneNumberId: string;
  /** The event's id, if the status names no message. */
  wamid: string;
  /** False only if it is sure to be no failure. */
  mayHaveFailed: boolean;
}

/** Meta's statuses in order of `seq`, at a fraction of the cost of their events. */
export function statusesIn(
  db: SqlRunner,
  workspaceId: string,
  { afterSeq, throughSeq }: Stretch,
): Promise<StatusOutline[]> {
  return db.$queryRaw`
    SELECT seq::float8, ${milliseconds("created_at")} AS "createdAt", phone_number_id AS "phoneNumberId",
      coalesce(wamid, id) AS wamid, split_part(dedupe_key, ':', 3) NOT IN ('sent', 'delivered', 'read') AS "mayHaveFailed"
    FROM events e WHERE workspace_id = ${workspaceId}::uuid AND seq > ${afterSeq} AND seq <= ${throughSeq}
      AND type = 'message.status' AND num_nulls(phone_number_id, data) = 0 AND NOT is_test AND NOT ${IS_HIDDEN}
    ORDER BY e.seq`;
}

/** The `seq` of the latest event of any of these types, or 0. */
export async function lastSeqOfTypes(db: SqlRunner, workspaceId: string, types: string[]): Promise<number> {
  const [{ seq }] = await db.$queryRaw<[{ seq: number }]>`
    SELECT coalesce(max(seq), 0)::float8 AS seq FROM unnest(${types}::text[]) wanted,
      LATERAL (SELECT seq FROM events WHERE workspace_id = ${workspaceId}::uuid AND type = wanted ORDER BY seq DESC LIMIT 1) e`;
  return seq;
}

/** All that is needed to route an event or to point at it. */
export interface EventLabel {
  id: string;
  seq: bigint;
  type: string;
  phoneNumberId: string | null;
  onlyEndpointId: string | null;
  isErased: boolean;
}

/** A subquery of a log's `EventLabel`s, for the statements of other folders to join. */
export function labelsOf(workspaceId: string): Sql {
  return sql`(
    SELECT id, seq, type, phone_number_id AS "phoneNumberId", only_endpoint_id AS "onlyEndpointId",
      data IS NULL OR ${IS_HIDDEN} AS "isErased"
    FROM events e WHERE workspace_id = ${workspaceId}::uuid)`;
}

/** An event with what is sent beside it, as `PAYLOAD_COLUMNS` give it. */
export interface PayloadRow extends EventRow {
  /** Packed: see `smallBodyOf`. Null for a large body, which is better loaded once for all the events that share it. */
  smallBody: string | null;
  payloadBytes: number;
  traceparent: string | null;
}

/** For a statement that chooses events and loads them in one trip: a subquery for the one at `seq`, with its `payload_bytes`. */
export function payloadAt(workspaceId: string, seq: Sql, includeRaw: boolean): Sql {
  return sql`(
    SELECT e.*, body.*, ${DATA_BYTES} + coalesce(body_bytes, 0) AS payload_bytes
    FROM events e LEFT JOIN LATERAL (
      SELECT e.raw AS body, e.raw_size AS body_bytes WHERE ${includeRaw}::boolean AND e.raw IS NOT NULL
      UNION ALL
      SELECT bytes, ${BODY_BYTES} FROM bodies WHERE ${includeRaw}::boolean AND workspace_id = e.workspace_id AND seq = e.body_seq
      LIMIT 1
    ) body ON TRUE
    WHERE e.workspace_id = ${workspaceId}::uuid AND e.seq = ${seq} LIMIT 1)`;
}

/** Over rows of `payloadAt`, named `e`. They stand apart so that only the rows that the statement keeps are decoded. */
export const PAYLOAD_COLUMNS = sql`
  ${EVENT_COLUMNS}, e.payload_bytes AS "payloadBytes", e.traceparent,
  CASE WHEN e.body_bytes <= ${raw(String(SMALL_BODY_BYTES))} THEN convert_from(e.body, 'UTF8') END AS "smallBody"`;

export function smallBodyOf(row: PayloadRow): Uint8Array | null {
  return row.smallBody === null ? null : Buffer.from(unpackJson(row.smallBody, row));
}

export interface Extent {
  lastSeq: number;
  /** Events and stubs. */
  rows: number;
  /** Of all workspaces. */
  allRows: number;
  allBytes: number;
}

/** `seq` has no gaps, so counting is subtraction, and the cost does not grow with the log. */
export async function extentOf(db: SqlRunner, workspaceId: string): Promise<Extent> {
  const [extent] = await db.$queryRaw<[Extent]>`
    WITH logs AS MATERIALIZED (
      SELECT workspace_id, last_seq, last_seq + 1 - (SELECT min(seq) FROM events WHERE workspace_id = h.workspace_id) AS rows FROM log_heads h
    )
    SELECT max(last_seq) FILTER (WHERE workspace_id = ${workspaceId}::uuid)::float8 AS "lastSeq",
      coalesce(sum(rows) FILTER (WHERE workspace_id = ${workspaceId}::uuid), 0)::float8 AS rows,
      coalesce(sum(rows), 0)::float8 AS "allRows",
      (pg_total_relation_size('events') + pg_total_relation_size('bodies'))::float8 AS "allBytes"
    FROM logs`;
  return extent;
}

/** The first `seq` of which even a stub is left. */
export async function oldestSeqOf(db: Transaction, workspaceId: string): Promise<number | undefined> {
  const oldest = await db.event.findFirst({
    where: { workspaceId },
    orderBy: { seq: "asc" },
    select: { seq: true },
  });
  return oldest ? Number(oldest.seq) : undefined;
}
