import { Columns } from "@/lib/base/db/columns";
import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import type { StepResult } from "@/lib/base/tasks/tasks";
import { isBehind, PARK } from "./lines";
import { changeAt, lockEndpointRows, rowOf, takeAt, type DeliveryKey } from "./rows";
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

function placesOf(keys: DeliveryKey[]): Sql {
  return sql`SELECT place FROM ${KEYS.of(keys)} wanted, LATERAL ${rowOf(sql`wanted."endpointId"`, sql`wanted."deliveryId"`)} found`;
}

/** Locks their endpoints, and gives the number that were still unfinished. */
export async function cancelDeliveries(
  db: SqlRunner,
  { workspaceId, reason, now }: Cancellation,
  keys: DeliveryKey[],
): Promise<number> {
  if (keys.length === 0) return 0;
  await lockEndpointRows(db, workspaceId, [...new Set(keys.map(({ endpointId }) => endpointId))]);
  const rows = await takeAt(db, placesOf(keys));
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
 * no process is attempting. One that is behind another is parked instead. The caller holds the endpoint's lock.
 */
export async function buryExpired(
  db: SqlRunner,
  { workspaceId, endpointId }: EndpointKey,
  { from, to }: { from: Date; to: Date },
  now: Date,
): Promise<StepResult> {
  const expired = sql`
    SELECT ctid, line, delivery_id FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND horizon_from BETWEEN ${from} AND ${to}`;
  const batch = sql`SELECT ctid FROM (
    SELECT * FROM (${expired} AND lease_id IS NULL ORDER BY horizon_from LIMIT ${END_AT_ONCE} FOR UPDATE SKIP LOCKED) free
    UNION ALL
    SELECT * FROM (${expired} AND lease_id IS NOT NULL AND due_at <= ${now} ORDER BY due_at FOR UPDATE SKIP LOCKED) lapsed) entry`;
  const parked = await changeAt(db, sql`${batch} WHERE ${isBehind(endpointId)}`, PARK);
  const rows = await takeAt(db, sql`${batch} WHERE NOT ${isBehind(endpointId)}`);
  const done = await endAll(db, workspaceId, rows, { status: "dead", at: now });
  return { done, isFinished: parked.done + done < END_AT_ONCE };
}

/** For a workspace that is being erased: deletes a batch of its deliveries, finished or not, and gives their number. */
export async function deleteSomeDeliveries(db: SqlRunner, workspaceId: string): Promise<number> {
  const keys = await db.$queryRaw<DeliveryKey[]>`
    DELETE FROM deliveries WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM deliveries WHERE workspace_id = ${workspaceId}::uuid ORDER BY id LIMIT ${END_AT_ONCE}))
    RETURNING endpoint_id AS "endpointId", id AS "deliveryId"`;
  await takeAt(db, placesOf(keys));
  await db.$queryRaw`DELETE FROM attempts WHERE delivery_id = ANY (${keys.map(({ deliveryId }) => deliveryId)}::text[])`;
  return keys.length;
}
