import { NOBODY } from "@/lib/base/counting/measures";
import { Columns } from "@/lib/base/db/columns";
import type { Statement } from "@/lib/base/db/hot-sql";
import type { StoredIdentifiers } from "@/lib/log/events/envelope";
import { COLLECTORS } from "./collectors";
import { touchingSources } from "./touch-sources";

export interface NewBody {
  seq: number;
  /** How many of its facts made no event from it. */
  repeats: number;
  bytes: Uint8Array;
}

export interface NewEvent extends StoredIdentifiers {
  id: string;
  seq: number;
  type: string;
  hash: string;
  timesReceived: number;
  receivedAt: Date;
  sourceId: string | null;
  bodySeq: number | null;
  isTest: boolean;
  onlyEndpointId: string | null;
  data: Uint8Array;
}

export interface NewDelivery {
  id: string;
  endpointId: string;
  seq: number;
  type: string;
  horizonFrom: Date;
}

interface Count {
  endpointId: string;
  measure: string;
  amount: number;
}

const BODIES = new Columns<NewBody>(5, { seq: "int8", repeats: "int8", bytes: "bytea" });
const EVENTS = new Columns<NewEvent>(BODIES.next, {
  id: "text",
  seq: "int8",
  type: "text",
  hash: "uuid",
  timesReceived: "int8",
  receivedAt: "timestamptz",
  sourceId: "text",
  bodySeq: "int8",
  isTest: "boolean",
  onlyEndpointId: "uuid",
  phoneNumberId: "text",
  wabaId: "text",
  wamid: "text",
  waId: "text",
  userId: "text",
  groupId: "text",
  dedupeKey: "text",
  data: "bytea",
});
const DELIVERIES = new Columns<NewDelivery>(EVENTS.next, {
  id: "text",
  endpointId: "uuid",
  seq: "int8",
  type: "text",
  horizonFrom: "timestamptz",
});
const COUNTS = new Columns<Count>(DELIVERIES.next, { endpointId: "uuid", measure: "text", amount: "int8" });

function countsOf(events: NewEvent[], deliveries: NewDelivery[]): Count[] {
  const repeats = events.reduce((sum, { timesReceived }) => sum + timesReceived - 1, 0);
  const waiting = new Map<string, number>();
  for (const { endpointId } of deliveries) waiting.set(endpointId, (waiting.get(endpointId) ?? 0) + 1);
  const counts: Count[] = [{ endpointId: NOBODY, measure: "received", amount: events.length }];
  if (repeats > 0) counts.push({ endpointId: NOBODY, measure: "duplicates", amount: repeats });
  for (const [endpointId, amount] of waiting) counts.push({ endpointId, measure: "live:waiting", amount });
  return counts;
}

export function packRows(bodies: NewBody[], events: NewEvent[], deliveries: NewDelivery[]): Buffer[] {
  return [
    ...BODIES.pack(bodies),
    ...EVENTS.pack(events),
    ...DELIVERIES.pack(deliveries),
    ...COUNTS.pack(countsOf(events, deliveries)),
  ];
}

export type InsertParameters = [
  workspaceId: string,
  createdAt: Date,
  lastSeq: number,
  now: Date,
  ...rows: Buffer[],
];

const HAS_MOVED = "EXISTS (SELECT FROM moved)";

/** Moves the head if it meets `condition`, and writes the rows only then. */
function appendWhere(condition: string): string {
  return `
    WITH moved AS (
      UPDATE log_heads SET last_seq = $3, last_event_at = $2 WHERE workspace_id = $1 AND ${condition} RETURNING last_seq
    ),
    new_bodies AS (
      INSERT INTO bodies (workspace_id, seq, has_repeats, bytes)
      SELECT $1, seq, repeats > 0, bytes FROM ${BODIES.rows} body WHERE ${HAS_MOVED}
    ),
    new_events AS (
      INSERT INTO events (workspace_id, created_at, id, seq, type, dedupe_hash, times_received, received_at, source_id, body_seq,
        is_test, only_endpoint_id, phone_number_id, waba_id, wamid, wa_id, user_id, group_id, dedupe_key, data)
      SELECT $1, $2, * FROM ${EVENTS.rows} event WHERE ${HAS_MOVED}
    ),
    routed AS (SELECT * FROM ${DELIVERIES.rows} delivery WHERE ${HAS_MOVED}),
    new_deliveries AS (
      INSERT INTO deliveries (workspace_id, created_at, id, endpoint_id, event_seq, event_type)
      SELECT $1, $2, id, "endpointId", seq, type FROM routed
    ),
    new_backlog AS (
      INSERT INTO backlog (due_at, delivery_id, endpoint_id, event_seq, horizon_from)
      SELECT $4, id, "endpointId", seq, "horizonFrom" FROM routed
    ),
    counted AS (
      INSERT INTO stat_deltas (workspace_id, at, endpoint_id, measure, amount)
      SELECT $1, $2, * FROM ${COUNTS.rows} counts WHERE ${HAS_MOVED}
    )`;
}

export const insertEvents: Statement<InsertParameters, object> = {
  name: "insert-events",
  text: `${appendWhere("TRUE")} SELECT FROM moved`,
};

const given = (offset: number): string => `$${COUNTS.next + offset}`;

// The statement's snapshot is older than its lock on the head. Whoever changed something under that lock in
// between has left a new version of the row, so `xmin` tells whether the snapshot can be trusted.
const IS_UNCHANGED = `
  xmin = (SELECT xmin FROM log_heads WHERE workspace_id = $1)
  AND last_seq = ${given(0)} AND modes_version = ${given(1)} AND ${COLLECTORS} = ${given(2)}
  AND NOT EXISTS (SELECT FROM events WHERE dedupe_hash = ANY (${EVENTS.arrayOf("hash")}))`;

/** A whole commit in one statement. It gives a row if it wrote. */
export const insertEventsIfUnchanged: Statement<
  [...InsertParameters, seqBefore: number, modesVersion: number, collectors: string, sourceIds: string[]],
  object
> = {
  name: "insert-events-if-unchanged",
  text: `
    ${appendWhere(IS_UNCHANGED)},
    touched AS (${touchingSources(given(3), "$4")} AND ${HAS_MOVED})
    SELECT FROM moved`,
};
