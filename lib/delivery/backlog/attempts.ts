import { Counter } from "@/lib/base/counting/counter";
import { binOf } from "@/lib/base/counting/measures";
import { Columns } from "@/lib/base/db/columns";
import { sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";

export interface AttemptRecord {
  number: number;
  startedAt: Date;
  durationMs: number;
  httpStatus: number | null;
  error: string | null;
  url: string;
  format: string;
  includedRaw: boolean;
  /** JSON text. */
  requestHeaders: string;
  responseHeaders: string | null;
  excerpt: Uint8Array | null;
}

export type DeliveryAttempt = AttemptRecord & { deliveryId: string };

const ATTEMPTS = new Columns<DeliveryAttempt>({
  deliveryId: "text",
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

export function insertingAttempts(workspaceId: string, attempts: DeliveryAttempt[]): Sql {
  return sql`
    INSERT INTO attempts (workspace_id, delivery_id, number, started_at, duration_ms, http_status, error, url, format,
      included_raw, request_headers, response_headers, body_excerpt)
    SELECT ${workspaceId}::uuid, * FROM ${ATTEMPTS.of(attempts)} attempt`;
}

export function countAttempt(counter: Counter, endpointId: string, attempt: AttemptRecord): void {
  const startedAt = attempt.startedAt.getTime();
  counter.add(endpointId, startedAt, `attempt:${attempt.httpStatus ?? attempt.error ?? "network"}`);
  counter.add(endpointId, startedAt, `response:${binOf(attempt.durationMs)}`);
}

/**
 * Records those of these attempts whose delivery was cancelled while they were in flight. It stays cancelled. What
 * the receiver said is not kept, since it may quote an event that has been erased meanwhile.
 */
export async function recordAfterCancel(
  db: SqlRunner,
  { workspaceId, endpointId }: EndpointKey,
  attempts: DeliveryAttempt[],
): Promise<void> {
  if (attempts.length === 0) return;
  const cancelled = await db.$queryRaw<{ id: string }[]>`
    UPDATE deliveries SET attempt_count = number, last_http_status = "httpStatus", last_error = error
    FROM ${ATTEMPTS.of(attempts)} attempt,
      LATERAL (SELECT ctid FROM deliveries WHERE workspace_id = ${workspaceId}::uuid AND id = "deliveryId" LIMIT 1) found
    WHERE deliveries.ctid = found.ctid AND status::text = 'cancelled' AND attempt_count = number - 1
    RETURNING id`;
  const kept = cancelled.flatMap(({ id }) => attempts.find(({ deliveryId }) => deliveryId === id) ?? []);
  const counter = new Counter(workspaceId);
  for (const attempt of kept) countAttempt(counter, endpointId, attempt);
  const bare = kept.map((attempt) => ({ ...attempt, responseHeaders: null, excerpt: null }));
  await write(db, sql`WITH recorded AS (${insertingAttempts(workspaceId, bare)}) ${counter.toSql()}`);
}
