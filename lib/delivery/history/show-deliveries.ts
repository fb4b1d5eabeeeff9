import { isSeen } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import { after } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { sql, type Sql } from "@/lib/base/db/sql";
import { timeOfId } from "@/lib/base/ids";
import { isoOrNull } from "@/lib/base/output";
import { toWallTime, type EndpointClock } from "@/lib/delivery/backlog/endpoint-clock";
import { waitingOf, type Waiting } from "@/lib/delivery/backlog/measure";
import type { EndpointStatus } from "@/lib/delivery/endpoints/schemas";
import { labelsOf } from "@/lib/log/store/read";
import { RESOLUTION } from "./resolution";
import type { Delivery } from "./schemas";

type Stored = Pick<
  Delivery,
  | "id"
  | "endpoint_id"
  | "event_id"
  | "event_type"
  | "status"
  | "attempt_count"
  | "http_status"
  | "error"
  | "is_replay"
  | "replay_id"
  | "cancel_reason"
  | "resolution"
>;

type Outstanding = Waiting &
  EndpointClock & { endpointStatus: EndpointStatus; nextProbeAt: Date | null; ordering: string };

type Row = Stored & { event_seq: bigint; finished_at: Date | null } & (
    Outstanding | { endpointStatus: null }
  );

type Outlook = Pick<Delivery, "next_attempt_at" | "dies_at" | "waiting_for" | "blocked_by">;

const NO_OUTLOOK: Outlook = { next_attempt_at: null, dies_at: null, waiting_for: null, blocked_by: null };

function outlookOf(row: Outstanding, tried: boolean, horizonMs: number, now: Date): Outlook {
  // Once order is off, a line holds only what is still parked.
  const blocked_by = row.ordering !== "none" || row.dueAt === null ? row.blockedBy : null;
  if (row.endpointStatus !== "active")
    return {
      ...NO_OUTLOOK,
      blocked_by,
      waiting_for: row.endpointStatus === "disabled" ? "resume" : "verification",
    };
  if (blocked_by !== null || row.dueAt === null) return { ...NO_OUTLOOK, blocked_by, waiting_for: "line" };
  // With the circuit closed, the horizon of an untried delivery has not begun.
  const dies_at =
    tried || row.nextProbeAt ? toWallTime(row, after(row.horizonFrom, horizonMs), now).toISOString() : null;
  if (row.isLeased && row.dueAt > now)
    return { blocked_by, next_attempt_at: now.toISOString(), dies_at, waiting_for: "answer" };
  if (row.nextProbeAt && row.nextProbeAt > row.dueAt)
    return { blocked_by, next_attempt_at: row.nextProbeAt.toISOString(), dies_at, waiting_for: "circuit" };
  return {
    blocked_by,
    next_attempt_at: row.dueAt.toISOString(),
    dies_at,
    waiting_for: row.dueAt > now ? "retry" : "turn",
  };
}

/** The newest of those that `found` gives, which is a subquery from `backlog/find.ts`. */
export async function showDeliveries(
  { db, clock, config, workspaceId, side }: Omit<Context, "db"> & { db: Transaction },
  found: Sql,
  limit: number,
): Promise<Delivery[]> {
  const rows = await db.$queryRaw<Row[]>(sql`
    SELECT d.id, d.endpoint_id, d.event_seq, d.event_type, d.status, d.attempt_count, d.is_replay, d.replay_id,
      d.last_http_status AS http_status, d.last_error AS error, d.cancel_reason, d.finished_at,
      (SELECT id FROM ${labelsOf(workspaceId)} e WHERE seq = d.event_seq) AS event_id,
      ${RESOLUTION} AS resolution, waiting.*
    FROM (
      SELECT * FROM ${found} d WHERE ${isSeen({ side }, sql`d.endpoint_id`)}
      ORDER BY d.id DESC LIMIT ${limit}
    ) d
    LEFT JOIN LATERAL (
      SELECT b.*, e.ordering, e.status AS "endpointStatus", e.next_probe_at AS "nextProbeAt", e.stopped_at AS "stoppedAt", e.stopped_ms AS "stoppedMs"
      FROM ${waitingOf(sql`d.endpoint_id`, sql`d.id`)} b, endpoints e
      WHERE d.finished_at IS NULL AND e.id = d.endpoint_id
      LIMIT 1
    ) waiting ON TRUE
    ORDER BY d.id DESC`);
  const now = clock.now();
  return rows.map((row) => ({
    id: row.id,
    endpoint_id: row.endpoint_id,
    event_id: row.event_id,
    event_seq: Number(row.event_seq),
    event_type: row.event_type,
    status: row.status,
    attempt_count: row.attempt_count,
    http_status: row.http_status,
    error: row.error,
    ...(row.endpointStatus === null
      ? NO_OUTLOOK
      : outlookOf(row, row.attempt_count > 0, config.retry.horizonMs, now)),
    is_replay: row.is_replay,
    replay_id: row.replay_id,
    cancel_reason: row.cancel_reason,
    resolution: row.resolution,
    created_at: new Date(timeOfId(row.id)).toISOString(),
    finished_at: isoOrNull(row.finished_at),
  }));
}
