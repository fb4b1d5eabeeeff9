import { Counter } from "@/lib/base/counting/counter";
import { binOf } from "@/lib/base/counting/measures";
import { Columns } from "@/lib/base/db/columns";
import { join, sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { countAttempt, insertingAttempts, type AttemptRecord } from "./attempts";
import { closeDeadLetters, openDeadLetters } from "./dead-letters";
import { deliveriesOfEvent } from "./find";
import { advanceLines } from "./lines";
import type { DeliveryKey } from "./rows";
import type { CancelReason, DeliveryStatus } from "./schemas";
import { takeUnfinished, type TakenRow } from "./take";

export interface Ending {
  status: "succeeded" | "dead" | "cancelled";
  at: Date;
  reason?: CancelReason;
}

interface Return {
  dueAt: Date;
  horizonFrom: Date;
  /** The version of the transform that failed, so that a newer one can bring the retry forward. */
  failedTransform?: number | null;
}

/** What becomes of a row that was taken out: it goes back to be due again, or its delivery ends. */
export interface Settlement {
  row: TakenRow;
  attempt?: AttemptRecord;
  next: Return | Ending;
}

interface Change extends DeliveryKey {
  eventSeq: number;
  eventType: string;
  createdAt: Date;
  status: DeliveryStatus;
  attemptCount: number;
  httpStatus: number | null;
  error: string | null;
  finishedAt: Date | null;
  reason: string | null;
}

const RETURNING = new Columns<
  Omit<TakenRow, "isReplay" | "madeAt" | "eventType"> & { dueAt: Date; failedTransform: number | null }
>({
  endpointId: "uuid",
  deliveryId: "text",
  eventSeq: "int8",
  attemptCount: "int8",
  dueAt: "timestamptz",
  horizonFrom: "timestamptz",
  priority: "int8",
  line: "int8",
  failedTransform: "int8",
  pulledForward: "boolean",
});
const REPLAYS = new Columns<Pick<TakenRow, "endpointId" | "deliveryId" | "eventSeq">>({
  endpointId: "uuid",
  deliveryId: "text",
  eventSeq: "int8",
});
const CHANGES = new Columns<Change>({
  endpointId: "uuid",
  deliveryId: "text",
  eventSeq: "int8",
  eventType: "text",
  createdAt: "timestamptz",
  status: "text",
  attemptCount: "int8",
  httpStatus: "int8",
  error: "text",
  finishedAt: "timestamptz",
  reason: "text",
});

function count(counter: Counter, { row: { endpointId, madeAt, isReplay }, attempt, next }: Settlement): void {
  if (attempt) countAttempt(counter, endpointId, attempt);
  if (!("status" in next)) return;
  const kind = isReplay ? "replay" : "live";
  counter.add(endpointId, madeAt, `${kind}:waiting`, -1);
  counter.add(endpointId, madeAt, `${kind}:${next.status}`);
  if (isReplay) return;
  if (next.status === "succeeded")
    counter.add(endpointId, madeAt, `latency:${binOf(next.at.getTime() - madeAt)}`);
  if (next.reason === "replay_succeeded") counter.add(endpointId, madeAt, "superseded");
}

function changeOf({ row, attempt, next }: Settlement): Change {
  const ending = "status" in next ? next : undefined;
  return {
    endpointId: row.endpointId,
    deliveryId: row.deliveryId,
    eventSeq: row.eventSeq,
    eventType: row.eventType ?? "",
    createdAt: new Date(row.madeAt),
    status: ending?.status ?? (attempt ? "failed" : "pending"),
    attemptCount: attempt?.number ?? row.attemptCount,
    httpStatus: attempt?.httpStatus ?? null,
    error: attempt?.error ?? null,
    finishedAt: ending?.at ?? null,
    reason: ending?.reason ?? null,
  };
}

function insertingDeliveries(workspaceId: string, settlements: Settlement[]): Sql {
  return sql`
    INSERT INTO deliveries AS held (workspace_id, endpoint_id, id, event_seq, event_type, created_at,
      status, attempt_count, last_http_status, last_error, finished_at, cancel_reason)
    SELECT ${workspaceId}::uuid, "endpointId", "deliveryId", "eventSeq", "eventType", "createdAt",
      status::delivery_status, "attemptCount", "httpStatus", error, "finishedAt", reason
    FROM ${CHANGES.of(settlements.map(changeOf))} change`;
}

/** Every one of these rows exists. An upsert finds them by the primary key, where a join might scan for them. */
function changingDeliveries(workspaceId: string, settlements: Settlement[]): Sql {
  return sql`${insertingDeliveries(workspaceId, settlements)}
    ON CONFLICT (workspace_id, id) DO UPDATE SET status = excluded.status, attempt_count = excluded.attempt_count,
      finished_at = excluded.finished_at, cancel_reason = excluded.cancel_reason,
      last_http_status = CASE WHEN excluded.attempt_count > held.attempt_count THEN excluded.last_http_status ELSE held.last_http_status END,
      last_error = CASE WHEN excluded.attempt_count > held.attempt_count THEN excluded.last_error ELSE held.last_error END`;
}

/** Clauses for a WITH. One with no rows is left out, since it would still cost the opening of its table's indexes. */
function recording(workspaceId: string, settlements: Settlement[]): Sql {
  const attempts = settlements
    .filter(({ attempt }) => attempt)
    .map(({ row, attempt }) => ({ deliveryId: row.deliveryId, attempt: attempt as AttemptRecord }));
  const returning = settlements
    .filter(({ next }) => "dueAt" in next)
    .map(({ row, attempt, next }) => ({
      ...row,
      failedTransform: null,
      ...(next as Return),
      attemptCount: attempt?.number ?? row.attemptCount,
    }));
  const unbundled = settlements.filter(({ row }) => row.eventType !== null);
  const changed = settlements.filter(
    ({ row, attempt, next }) => row.eventType === null && (attempt ?? "status" in next),
  );
  const clauses = [
    attempts.length > 0 && sql`recorded AS (${insertingAttempts(workspaceId, attempts)})`,
    unbundled.length > 0 && sql`unbundled AS (${insertingDeliveries(workspaceId, unbundled)})`,
    changed.length > 0 && sql`changed AS (${changingDeliveries(workspaceId, changed)})`,
    returning.length > 0 &&
      sql`returned AS (
        INSERT INTO backlog (endpoint_id, delivery_id, event_seq, attempt_count, due_at, horizon_from, priority, line, failed_transform, pulled_forward)
        SELECT * FROM ${RETURNING.of(returning)} entry)`,
  ];
  return join(clauses.filter((clause) => clause !== false));
}

/** The unfinished chains of the same events that are older than these replays. */
async function takeSuperseded(db: SqlRunner, workspaceId: string, replays: TakenRow[]): Promise<TakenRow[]> {
  const keys = await db.$queryRaw<DeliveryKey[]>`
    SELECT DISTINCT older.endpoint_id AS "endpointId", older.id AS "deliveryId"
    FROM ${REPLAYS.of(replays)} replay, LATERAL ${deliveriesOfEvent(workspaceId, sql`replay."eventSeq"`)} older
    WHERE older.endpoint_id = replay."endpointId" AND older.id < replay."deliveryId" COLLATE "C" AND older.finished_at IS NULL`;
  return takeUnfinished(db, keys);
}

/** The next in a line starts when the one before has ended, however it did. */
async function advanceLinesOf(db: SqlRunner, settlements: Settlement[], now: Date): Promise<void> {
  const byEndpoint = new Map<string, { lines: number[]; heldUp: number[] }>();
  for (const {
    row: { endpointId, line, attemptCount },
    next,
  } of settlements) {
    if (line === null || !("status" in next)) continue;
    const ended = byEndpoint.get(endpointId) ?? { lines: [], heldUp: [] };
    byEndpoint.set(endpointId, ended);
    ended.lines.push(line);
    if (next.status !== "succeeded" || attemptCount > 0) ended.heldUp.push(line);
  }
  for (const [endpointId, ended] of byEndpoint) await advanceLines(db, endpointId, ended, now);
}

/**
 * The one way that a delivery moves on, whether it was attempted, given back, cancelled or given up. It writes the
 * attempts, the deliveries, the dead letters and the statistics. The caller holds the endpoints' locks.
 */
export async function settle(
  db: SqlRunner,
  workspaceId: string,
  settlements: Settlement[],
  now: Date,
): Promise<void> {
  if (settlements.length === 0) return;
  const endedAs = (status: Ending["status"]): TakenRow[] =>
    settlements.filter(({ next }) => "status" in next && next.status === status).map(({ row }) => row);
  const madeGood = endedAs("succeeded").filter(({ isReplay }) => isReplay);
  const counter = new Counter(workspaceId);
  for (const settlement of settlements) count(counter, settlement);
  await openDeadLetters(db, workspaceId, endedAs("dead"), counter);
  await closeDeadLetters(db, madeGood, counter);
  // Indexes stay compact when they grow at their ends.
  const byId = settlements.toSorted((one, other) => (one.row.deliveryId < other.row.deliveryId ? -1 : 1));
  await write(db, sql`WITH ${recording(workspaceId, byId)} ${counter.toSql()}`);
  await advanceLinesOf(db, settlements, now);
  if (madeGood.length === 0) return;
  const superseded = await takeSuperseded(db, workspaceId, madeGood);
  await endAll(db, workspaceId, superseded, { status: "cancelled", at: now, reason: "replay_succeeded" });
}

/** Ends deliveries without an attempt. Gives their number. */
export async function endAll(
  db: SqlRunner,
  workspaceId: string,
  rows: TakenRow[],
  next: Ending,
): Promise<number> {
  await settle(
    db,
    workspaceId,
    rows.map((row) => ({ row, next })),
    next.at,
  );
  return rows.length;
}
