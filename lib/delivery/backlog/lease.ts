import type { Statement } from "@/lib/base/db/hot-sql";
import { milliseconds } from "@/lib/base/db/row-types";
import type { StoredEvent } from "@/lib/log/events/envelope";

/** Times are milliseconds and payloads are text, which the driver reads far faster than timestamps and hex. */
export interface LeasedRow extends Omit<StoredEvent, "createdAt" | "data"> {
  deliveryId: string;
  attemptCount: number;
  /** When it was due before the lease. */
  dueAt: number;
  createdAt: number;
  receivedAt: number;
  data: string | null;
  /** Null when there is no `raw` to send. */
  bodySeq: string | null;
  /** Null for a large body, which is loaded once for all the events that share it. */
  smallBody: string | null;
  payloadBytes: number;
  /** How many were due, of which the byte limit may have let fewer through. */
  dueCount: number;
}

type Parameters = [
  workspaceId: string,
  endpointId: string,
  now: Date,
  limit: number,
  maxBytes: number,
  includeRaw: boolean,
  leaseId: number,
  firstLeaseEnd: Date,
  retryLeaseEnd: Date,
];

const DUE =
  "SELECT delivery_id, event_seq, due_at, attempt_count FROM backlog WHERE endpoint_id = $2 AND due_at <= $3";

/** `due` chooses and locks the rows. The first is leased whatever its size, so that none is too large to send. */
function lease(name: string, due: string): Statement<Parameters, LeasedRow> {
  return {
    name,
    text: `
      WITH ${due},
      loaded AS (
        SELECT due.*, event.*, body.bytes, coalesce(octet_length(event.data), 0) + coalesce(octet_length(body.bytes), 0) AS payload_bytes
        FROM due
        LEFT JOIN LATERAL (SELECT * FROM events WHERE workspace_id = $1 AND seq = due.event_seq LIMIT 1) event ON TRUE
        LEFT JOIN LATERAL (SELECT bytes FROM bodies WHERE $6 AND workspace_id = $1 AND seq = event.body_seq LIMIT 1) body ON TRUE
      ),
      chosen AS (
        SELECT * FROM (SELECT *, sum(payload_bytes) OVER (ROWS UNBOUNDED PRECEDING) - payload_bytes AS bytes_before FROM loaded) sized
        WHERE bytes_before < $5
      ),
      leased AS (
        UPDATE backlog SET lease_id = $7, due_at = CASE attempt_count WHEN 0 THEN $8::timestamptz ELSE $9::timestamptz END
        WHERE delivery_id = ANY (ARRAY(SELECT delivery_id FROM chosen))
      )
      SELECT delivery_id AS "deliveryId", attempt_count AS "attemptCount", ${milliseconds("due_at")} AS "dueAt",
        id, type, seq, ${milliseconds("created_at")} AS "createdAt", ${milliseconds("received_at")} AS "receivedAt", is_test AS "isTest",
        phone_number_id AS "phoneNumberId", waba_id AS "wabaId", wamid, wa_id AS "waId", user_id AS "userId",
        group_id AS "groupId", dedupe_key AS "dedupeKey", convert_from(data, 'UTF8') AS data, payload_bytes AS "payloadBytes",
        CASE WHEN bytes IS NOT NULL THEN body_seq END AS "bodySeq",
        CASE WHEN octet_length(bytes) <= 4096 THEN convert_from(bytes, 'UTF8') END AS "smallBody",
        (SELECT count(*)::int FROM due) AS "dueCount"
      FROM chosen
      -- A lease lost in a crash costs one repeat at worst, so its commit need not wait for the disk.
      WHERE (SELECT set_config('synchronous_commit', 'off', true)) IS NOT NULL`,
  };
}

/** Live deliveries, longest due first. Replays get the room that is left. */
function liveThenReplays(due: string): string {
  return `live AS (${due} AND NOT is_replay ORDER BY due_at LIMIT $4 FOR UPDATE SKIP LOCKED),
    replays AS (${due} AND is_replay ORDER BY due_at LIMIT $4 - (SELECT count(*) FROM live) FOR UPDATE SKIP LOCKED),
    due AS (SELECT * FROM live UNION ALL SELECT * FROM replays)`;
}

export const leaseDue = lease("lease-due", liveThenReplays(DUE));

/** For a format that needs snapshots: only the events that the inbox has applied. */
export const leaseApplied = lease(
  "lease-applied",
  liveThenReplays(`${DUE} AND event_seq <= (SELECT seq FROM inbox_cursors WHERE workspace_id = $1)`),
);

/** For the tick of an open circuit: the least tried first. */
export const leaseProbes = lease(
  "lease-probes",
  `due AS (${DUE} ORDER BY attempt_count, is_replay, due_at, delivery_id LIMIT $4 FOR UPDATE SKIP LOCKED)`,
);

/** For a delivery that was made already leased, so that no worker takes it first. */
export const leaseHeld = lease(
  "lease-held",
  `due AS (
    SELECT delivery_id, event_seq, due_at, attempt_count FROM backlog
    WHERE endpoint_id = $2 AND lease_id = $7 AND due_at > $3 LIMIT $4 FOR UPDATE
  )`,
);
