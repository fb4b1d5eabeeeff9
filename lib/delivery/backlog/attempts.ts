import { Counter } from "@/lib/base/counting/counter";
import { binOf } from "@/lib/base/counting/measures";
import { Columns } from "@/lib/base/db/columns";
import type { Transaction } from "@/lib/base/db/database";
import { sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { packHeaders, unpackHeaders, type Headers } from "./packed-headers";

export interface AttemptRecord {
  number: number;
  startedAt: Date;
  durationMs: number;
  httpStatus: number | null;
  error: string | null;
  url: string;
  format: string;
  includedRaw: boolean;
  /** Those that cannot be made again from the delivery and its event. */
  requestHeaders: Headers;
  responseHeaders: Headers | null;
  excerpt: Uint8Array | null;
  /** JSON text: what the transform gave, or why it failed. */
  transformed: string | null;
}

/** In place of `transformed`, once it is erased. */
export const NOT_KEPT = "{}";

interface DeliveryAttempt {
  deliveryId: string;
  attempt: AttemptRecord;
}

export type StoredAttempt = AttemptRecord & {
  deliveryId: string;
  workspaceId: string;
  namedWorkspace: boolean;
};

type PackedAttempt = Omit<AttemptRecord, "requestHeaders" | "responseHeaders"> & {
  deliveryId: string;
  packedRequest: string;
  packedResponse: string | null;
};

const ATTEMPTS = new Columns<PackedAttempt>({
  deliveryId: "text",
  number: "int8",
  startedAt: "timestamptz",
  durationMs: "int8",
  httpStatus: "int8",
  error: "text",
  url: "text",
  format: "text",
  includedRaw: "boolean",
  packedRequest: "text",
  packedResponse: "text",
  excerpt: "bytea",
  transformed: "text",
});

function rowsOf(attempts: DeliveryAttempt[]): Sql {
  return ATTEMPTS.of(
    attempts.map(({ deliveryId, attempt }) => ({
      deliveryId,
      number: attempt.number,
      startedAt: attempt.startedAt,
      durationMs: attempt.durationMs,
      httpStatus: attempt.httpStatus,
      error: attempt.error,
      url: attempt.url,
      format: attempt.format,
      includedRaw: attempt.includedRaw,
      packedRequest: packHeaders(attempt.requestHeaders, attempt.startedAt),
      packedResponse: attempt.responseHeaders && packHeaders(attempt.responseHeaders, attempt.startedAt),
      excerpt: attempt.excerpt,
      transformed: attempt.transformed,
    })),
  );
}

export function insertingAttempts(workspaceId: string, attempts: DeliveryAttempt[]): Sql {
  return sql`
    INSERT INTO attempts (workspace_id, delivery_id, number, started_at, duration_ms, http_status, error, url, format,
      included_raw, packed_request, packed_response, body_excerpt, transformed)
    SELECT ${workspaceId}::uuid, * FROM ${rowsOf(attempts)} attempt`;
}

/** Oldest first. */
export async function readAttempts(
  db: Transaction,
  workspaceId: string,
  deliveryId: string,
  number: number | { lte: number },
): Promise<StoredAttempt[]> {
  const rows = await db.attempt.findMany({
    where: { workspaceId, deliveryId, number },
    orderBy: { number: "asc" },
  });
  return rows.map((row) => {
    const either = (packed: string | null, plain: unknown): Headers | null =>
      packed === null ? (plain as Headers | null) : unpackHeaders(packed, row.startedAt);
    return {
      ...row,
      requestHeaders: either(row.packedRequest, row.requestHeaders) ?? {},
      responseHeaders: either(row.packedResponse, row.responseHeaders),
      excerpt: row.bodyExcerpt,
    };
  });
}

export function countAttempt(counter: Counter, endpointId: string, attempt: AttemptRecord): void {
  const startedAt = attempt.startedAt.getTime();
  counter.add(endpointId, startedAt, `attempt:${attempt.httpStatus ?? attempt.error ?? "network"}`);
  counter.add(endpointId, startedAt, `response:${binOf(attempt.durationMs)}`);
}

/**
 * Records those of these attempts whose delivery was cancelled while they were in flight. It stays cancelled. What
 * a transform or the receiver said is not kept, since it may quote an event that has been erased meanwhile.
 */
export async function recordAfterCancel(
  db: SqlRunner,
  { workspaceId, endpointId }: EndpointKey,
  attempts: DeliveryAttempt[],
): Promise<void> {
  if (attempts.length === 0) return;
  const cancelled = await db.$queryRaw<{ id: string }[]>`
    UPDATE deliveries SET attempt_count = number, last_http_status = "httpStatus", last_error = error
    FROM ${rowsOf(attempts)} attempt,
      LATERAL (SELECT ctid FROM deliveries WHERE workspace_id = ${workspaceId}::uuid AND id = "deliveryId" LIMIT 1) found
    WHERE deliveries.ctid = found.ctid AND status::text = 'cancelled' AND attempt_count = number - 1
    RETURNING id`;
  const kept = cancelled.flatMap(({ id }) => attempts.find(({ deliveryId }) => deliveryId === id) ?? []);
  const counter = new Counter(workspaceId);
  for (const { attempt } of kept) countAttempt(counter, endpointId, attempt);
  const bare = kept.map(({ deliveryId, attempt }) => ({
    deliveryId,
    attempt: {
      ...attempt,
      responseHeaders: null,
      excerpt: null,
      transformed: attempt.transformed && NOT_KEPT,
    },
  }));
  await write(db, sql`WITH recorded AS (${insertingAttempts(workspaceId, bare)}) ${counter.toSql()}`);
}
