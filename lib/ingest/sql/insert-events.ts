import type { StoredIdentifiers } from "@/lib/events/envelope";
import type { Statement } from "@/lib/infra/db/hot-sql";
import type { Slice } from "@/lib/infra/db/packed-bytes";

export interface NewBody extends Slice {
  seq: number;
  /** How many of its facts made no event from it. */
  repeats: number;
}

/** Its slice is its `data`. */
export interface NewEvent extends StoredIdentifiers, Slice {
  id: string;
  seq: number;
  type: string;
  hash: string;
  timesReceived: number;
  receivedAt: string;
  sourceId: string | null;
  bodySeq: number | null;
  isTest: boolean;
  onlyEndpointId: string | null;
}

/** One endpoint's new deliveries, and the `seq` of each one's event. */
export interface Route {
  endpointId: string;
  horizonFrom: Date;
  deliveryIds: string[];
  seqs: number[];
}

/** PostgreSQL splits a string several times faster than it reads a JSON list. */
export function packRoute({ endpointId, horizonFrom, deliveryIds, seqs }: Route): object {
  return { endpointId, horizonFrom, ids: deliveryIds.join(), seqs: seqs.join() };
}

type Parameters = [
  workspaceId: string,
  createdAt: Date,
  lastSeq: number,
  bytes: Buffer,
  bodies: string,
  events: string,
  routes: string,
  now: Date,
  eventTypes: string,
];

/** `bodies`, `events` and `routes` are JSON lists of the rows above, and `eventTypes` one that ends at `lastSeq`. */
export const insertEvents: Statement<Parameters, never> = {
  name: "insert-events",
  text: `
    WITH new_bodies AS (
      INSERT INTO bodies (workspace_id, seq, has_repeats, bytes)
      SELECT $1, seq, repeats > 0, substring($4::bytea FROM at FOR size)
      FROM json_to_recordset($5) AS body(seq bigint, repeats int, at int, size int)
    ),
    new_events AS (
      INSERT INTO events (workspace_id, created_at, data, id, seq, type, dedupe_hash, times_received, received_at, source_id, body_seq,
        is_test, only_endpoint_id, phone_number_id, waba_id, wamid, wa_id, user_id, group_id, dedupe_key)
      SELECT $1, $2, substring($4::bytea FROM at FOR size), id, seq, type, hash, "timesReceived", "receivedAt", "sourceId", "bodySeq",
        "isTest", "onlyEndpointId", "phoneNumberId", "wabaId", wamid, "waId", "userId", "groupId", "dedupeKey"
      FROM json_to_recordset($6) AS event(
        at int, size int, id text, seq bigint, type text, hash uuid, "timesReceived" int, "receivedAt" timestamptz, "sourceId" text,
        "bodySeq" bigint, "isTest" boolean, "onlyEndpointId" uuid, "phoneNumberId" text, "wabaId" text, wamid text, "waId" text,
        "userId" text, "groupId" text, "dedupeKey" text)
    ),
    routed AS (
      SELECT "endpointId", "horizonFrom", string_to_table(ids, ',') AS id, string_to_table(seqs, ',')::bigint AS seq
      FROM json_to_recordset($7) AS route("endpointId" uuid, "horizonFrom" timestamptz, ids text, seqs text)
    ),
    new_deliveries AS (
      INSERT INTO deliveries (workspace_id, created_at, id, endpoint_id, event_seq, event_type)
      SELECT $1, $2, id, "endpointId", seq, $9::jsonb ->> (seq - $3 - 1)::int FROM routed
    ),
    new_backlog AS (
      INSERT INTO backlog (due_at, delivery_id, endpoint_id, event_seq, horizon_from)
      SELECT $8, id, "endpointId", seq, "horizonFrom" FROM routed
    )
    UPDATE log_heads SET last_seq = $3, last_event_at = $2 WHERE workspace_id = $1`,
};
