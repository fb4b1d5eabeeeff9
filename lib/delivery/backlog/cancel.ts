import { Columns } from "@/lib/base/db/columns";
import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import type { StepResult } from "@/lib/base/tasks/tasks";
import { rowOf, takeAt, type DeliveryKey } from "./rows";
import type { CancelReason } from "./schemas";
import { endAll } from "./settle";

/** Recording waits for an endpoint's lock, so no transaction ends more deliveries than this. */
export const END_AT_ONCE = 1000;

export interface Cancellation {
  workspaceId: string;
  reason: CancelReason;
  now: Date;
}

const KEYS = new Columns<DeliveryKey>({ endpointId: "uuid", deliveryId: "text" });

/** Locks their endpoints, and gives the number that were still unfinished. */
export async function cancelDeliveries(
  db: SqlRunner,
  { workspaceId, reason, now }: Cancellation,
  keys: DeliveryKey[],
): Promise<number> {
  if (keys.length === 0) return 0;
  await db.$queryRaw`
    SELECT id FROM endpoints
    WHERE workspace_id = ${workspaceId}::uuid AND id = ANY (${[...new Set(keys.map(({ endpointId }) => endpointId))]}::uuid[])
    ORDER BY id FOR NO KEY UPDATE`;
  const rows = await takeAt(
    db,
    sql`SELECT place FROM ${KEYS.of(keys)} wanted, LATERAL ${rowOf(sql`wanted."endpointId"`, sql`wanted."deliveryId"`)} found`,
  );
  return endAll(db, workspaceId, rows, { status: "cancelled", at: now, reason });
}

/** Cancels a batch of the unfinished deliveries that `among` picks from `deliveries`, which it must find by an index. */
async function cancelSome(db: SqlRunner, cancellation: Cancellation, among: Sql): Promise<StepResult> {
  const keys = await db.$queryRaw<DeliveryKey[]>`
    SELECT endpoint_id AS "endpointId", id AS "deliveryId" FROM (SELECT * FROM deliveries WHERE ${among} OFFSET 0) chains
    WHERE workspace_id = ${cancellation.workspaceId}::uuid AND finished_at IS NULL LIMIT ${END_AT_ONCE}`;
  return { done: await cancelDeliveries(db, cancellation, keys), isFinished: keys.length < END_AT_ONCE };
}

export function cancelSomeOfEvents(
  db: SqlRunner,
  cancellation: Cancellation,
  seqs: number[],
): Promise<StepResult> {
  return cancelSome(
    db,
    cancellation,
    sql`workspace_id = ${cancellation.workspaceId}::uuid AND event_seq = ANY (${seqs}::bigint[])`,
  );
}

export function cancelSomeOfReplay(
  db: SqlRunner,
  cancellation: Cancellation,
  replayId: string,
): Promise<StepResult> {
  return cancelSome(db, cancellation, sql`replay_id = ${replayId} AND status IN ('pending', 'failed')`);
}

export async function cancelSomeOfEndpoint(
  db: SqlRunner,
  cancellation: Cancellation,
  endpointId: string,
): Promise<StepResult> {
  const keys = await db.$queryRaw<DeliveryKey[]>`
    SELECT endpoint_id AS "endpointId", delivery_id AS "deliveryId" FROM backlog
    WHERE endpoint_id = ${endpointId}::uuid ORDER BY delivery_id LIMIT ${END_AT_ONCE}`;
  return { done: await cancelDeliveries(db, cancellation, keys), isFinished: keys.length < END_AT_ONCE };
}

/**
 * Marks as dead a batch of the deliveries whose horizon began within these times on the endpoint's clock, and that
 * no process is attempting. Gives their number. The caller holds the endpoint's lock.
 */
export async function buryExpired(
  db: SqlRunner,
  { workspaceId, endpointId }: EndpointKey,
  { from, to }: { from: Date; to: Date },
  now: Date,
): Promise<number> {
  const expired = sql`SELECT ctid FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND horizon_from BETWEEN ${from} AND ${to}`;
  const rows = await takeAt(
    db,
    sql`SELECT * FROM (${expired} AND lease_id IS NULL ORDER BY horizon_from LIMIT ${END_AT_ONCE} FOR UPDATE SKIP LOCKED) free
      UNION ALL
      SELECT * FROM (${expired} AND lease_id IS NOT NULL AND due_at <= ${now} ORDER BY due_at FOR UPDATE SKIP LOCKED) lapsed`,
  );
  return endAll(db, workspaceId, rows, { status: "dead", at: now });
}
