import { Counter } from "@/lib/base/counting/counter";
import { binOf } from "@/lib/base/counting/measures";
import { Columns } from "@/lib/base/db/columns";
import { sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { timeOfId } from "@/lib/base/ids";
import { countAttempt, insertingAttempts, type AttemptRecord } from "./attempts";
import { closeDeadLetters, openDeadLetters } from "./dead-letters";
import { advanceLines } from "./lines";
import { rowOf, takeAt, type DeliveryKey, type TakenRow } from "./rows";
import type { CancelReason, DeliveryStatus } from "./schemas";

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
  status: DeliveryStatus;
  attemptCount: number;
  httpStatus: number | null;
  error: string | null;
  finishedAt: Date | null;
  reason: string | null;
}

const RETURNING = new Columns<Omit<TakenRow, "isReplay"> & { dueAt: Date; failedTransform: number | null }>({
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
  status: "text",
  attemptCount: "int8",
  httpStatus: "int8",
  error: "text",
  finishedAt: "timestamptz",
  reason: "text",
});

function count(
  counter: Counter,
  { row: { endpointId, deliveryId, isReplay }, attempt, next }: Settlement,
): void {
  if (attempt) countAttempt(counter, endpointId, attempt);
  if (!("status" in next)) return;
  const madeAt = timeOfId(deliveryId);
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
    status: ending?.status ?? "failed",
    attemptCount: attempt?.number ?? row.attemptCount,
    httpStatus: attempt?.httpStatus ?? null,
    error: attempt?.error ?? null,
    finishedAt: ending?.at ?? null,
    reason: ending?.reason ?? null,
  };
}

function recording(workspaceId: string, settlements: Settlement[]): Sql {
  const attempts = settlements.flatMap(({ row, attempt }) =>
    attempt ? { deliveryId: row.deliveryId, attempt } : [],
  );
  const returning = settlements.flatMap(({ row, attempt, next }) =>
    "status" in next
      ? []
      : { ...row, failedTransform: null, ...next, attemptCount: attempt?.number ?? row.attemptCount },
  );
  const changes = settlements.filter(({ attempt, next }) => attempt ?? "status" in next).map(changeOf);
  return sql`
    recorded AS (${insertingAttempts(workspaceId, attempts)}),
    returned AS (
      INSERT INTO backlog (endpoint_id, delivery_id, event_seq, attempt_count, due_at, horizon_from, priority, line, failed_transform, pulled_forward)
      SELECT * FROM ${RETURNING.of(returning)} entry
    ),
    -- Every one of these rows exists. An upsert finds them by the primary key, where a join might scan for them.
    changed AS (
      INSERT INTO deliveries AS held (workspace_id, event_seq, event_type, created_at, endpoint_id, id,
        status, attempt_count, last_http_status, last_error, finished_at, cancel_reason)
      SELECT ${workspaceId}::uuid, 0, '', 'epoch', "endpointId", "deliveryId",
        status::delivery_status, "attemptCount", "httpStatus", error, "finishedAt", reason
      FROM ${CHANGES.of(changes)} change
      ON CONFLICT (workspace_id, id) DO UPDATE SET status = excluded.status, attempt_count = excluded.attempt_count,
        finished_at = excluded.finished_at, cancel_reason = excluded.cancel_reason,
        last_http_status = CASE WHEN excluded.attempt_count > held.attempt_count THEN excluded.last_http_status ELSE held.last_http_status END,
        last_error = CASE WHEN excluded.attempt_count > held.attempt_count THEN excluded.last_error ELSE held.last_error END
    )`;
}

/** The unfinished chains of the same events that are older than these replays. */
function takeSuperseded(db: SqlRunner, workspaceId: string, replays: TakenRow[]): Promise<TakenRow[]> {
  return takeAt(
    db,
    sql`SELECT place FROM ${REPLAYS.of(replays)} replay,
        LATERAL (
          SELECT id, endpoint_id FROM deliveries WHERE workspace_id = ${workspaceId}::uuid AND event_seq = replay."eventSeq" OFFSET 0
        ) older,
        LATERAL ${rowOf(sql`older.endpoint_id`, sql`older.id`)} found
      WHERE older.endpoint_id = replay."endpointId" AND older.id < replay."deliveryId" COLLATE "C"`,
  );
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
  await write(db, sql`WITH ${recording(workspaceId, settlements)} ${counter.toSql()}`);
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
