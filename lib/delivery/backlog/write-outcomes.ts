import { Columns } from "@/lib/base/db/columns";
import type { Statement } from "@/lib/base/db/hot-sql";
import type { DeliveryStatus } from "./schemas";
import type { BacklogRow } from "./take-leased";

export interface ReturningRow extends BacklogRow {
  dueAt: Date;
}

export interface AttemptRow {
  deliveryId: string;
  status: DeliveryStatus;
  number: number;
  startedAt: Date;
  durationMs: number;
  httpStatus: number | null;
  error: string | null;
  url: string;
  format: string;
  includedRaw: boolean;
  requestHeaders: string;
  responseHeaders: string | null;
  excerpt: Uint8Array | null;
}

export const ATTEMPTS = new Columns<AttemptRow>(4, {
  deliveryId: "text",
  status: "text",
  number: "int8",
  startedAt: "timestamptz",
  durationMs: "int8",
  httpStatus: "int8",
  error: "text",
  url: "text",
  format: "text",
  includedRaw: "boolean",
  requestHeaders: "json",
  responseHeaders: "json",
  excerpt: "bytea",
});

/** `returning` is a JSON list of `ReturningRow`. */
export const writeOutcomes: Statement<
  [workspaceId: string, endpointId: string, returning: string, ...attempts: Buffer[]],
  never
> = {
  name: "write-outcomes",
  text: `
    WITH made AS ${ATTEMPTS.rows},
    recorded AS (
      INSERT INTO attempts (workspace_id, delivery_id, number, started_at, duration_ms, http_status, error, url, format,
        included_raw, request_headers, response_headers, body_excerpt)
      SELECT $1, "deliveryId", number, "startedAt", "durationMs", "httpStatus", error, url, format,
        "includedRaw", "requestHeaders", "responseHeaders", excerpt
      FROM made
    ),
    -- Changes to deliveries are counted by a trigger. One on attempts would have to look up each one's endpoint.
    counted AS (
      INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
      SELECT $1, $2, max(at), measure, sum(amount)
      FROM (
        SELECT max("startedAt") AS at, "httpStatus", error, "durationMs", count(*) AS amount FROM made
        GROUP BY date_bin('1 minute', "startedAt", 'epoch'), "httpStatus", error, "durationMs"
      ) alike, unnest(ARRAY['attempt:' || coalesce("httpStatus"::text, error, 'network'), 'response:' || duration_bin("durationMs")]) measure
      GROUP BY date_bin('1 minute', at, 'epoch'), measure
    ),
    returned AS (
      INSERT INTO backlog (endpoint_id, delivery_id, event_seq, attempt_count, due_at, horizon_from, is_replay, pulled_forward)
      SELECT $2, entry.* FROM json_to_recordset($3) AS entry(
        "deliveryId" text, "eventSeq" bigint, "attemptCount" int, "dueAt" timestamptz, "horizonFrom" timestamptz,
        "isReplay" boolean, "pulledForward" boolean)
    )
    -- Every one of these rows exists. An upsert finds them by the primary key, where a join might scan for them.
    INSERT INTO deliveries (workspace_id, endpoint_id, id, event_seq, event_type, created_at,
      status, attempt_count, last_http_status, last_error, finished_at)
    SELECT $1, $2, "deliveryId", 0, '', "startedAt", status::delivery_status, number, "httpStatus", error,
      CASE WHEN status <> 'failed' THEN "startedAt" + "durationMs" * interval '1 millisecond' END
    FROM made
    ON CONFLICT (workspace_id, id) DO UPDATE SET status = excluded.status, attempt_count = excluded.attempt_count,
      last_http_status = excluded.last_http_status, last_error = excluded.last_error, finished_at = excluded.finished_at`,
};
