import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import type { StepResult } from "@/lib/base/tasks/tasks";
import { DELIVERIES_OF_ENTRY } from "./bundles";
import { deliveriesOfEvents } from "./find";
import { isBehind, PARK } from "./lines";
import { changeAt, lockEndpointRows, type DeliveryKey } from "./rows";
import type { CancelReason } from "./schemas";
import { endAll } from "./settle";
import { takeAt, takeUnfinished } from "./take";

/** Recording waits for an endpoint's lock, so no transaction ends more deliveries than this. */
export const END_AT_ONCE = 1000;

export interface Cancellation {
  workspaceId: string;
  reason: CancelReason;
  now: Date;
}

/** Locks their endpoints, and gives the number that were still unfinished. */
export async function cancelDeliveries(
  db: SqlRunner,
  { workspaceId, reason, now }: Cancellation,
  keys: DeliveryKey[],
): Promise<number> {
  if (keys.length === 0) return 0;
  await lockEndpointRows(db, workspaceId, [...new Set(keys.map(({ endpointId }) => endpointId))]);
  const rows = await takeUnfinished(db, keys);
  return endAll(db, workspaceId, rows, { status: "cancelled", at: now, reason });
}

/** Cancels a batch of the deliveries that `unfinished` gives, as `endpoint_id` and `id`. */
async function cancelSome(db: SqlRunner, cancellation: Cancellation, unfinished: Sql): Promise<StepResult> {
  const keys = await db.$queryRaw<DeliveryKey[]>`
    SELECT endpoint_id AS "endpointId", id AS "deliveryId" FROM (${unfinished}) chains LIMIT ${END_AT_ONCE}`;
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
    sql`SELECT * FROM ${deliveriesOfEvents(cancellation.workspaceId, seqs)} d WHERE finished_at IS NULL`,
  );
}

export function cancelSomeOfReplay(
  db: SqlRunner,
  cancellation: Cancellation,
  replayId: string,
): Promise<StepResult> {
  return cancelSome(
    db,
    cancellation,
    sql`SELECT * FROM (SELECT * FROM deliveries WHERE replay_id = ${replayId} AND status IN ('pending', 'failed') OFFSET 0) d
      WHERE workspace_id = ${cancellation.workspaceId}::uuid`,
  );
}

export function cancelSomeOfEndpoint(
  db: SqlRunner,
  cancellation: Cancellation,
  endpointId: string,
): Promise<StepResult> {
  return cancelSome(
    db,
    cancellation,
    sql`SELECT endpoint_id, id FROM (SELECT * FROM backlog WHERE endpoint_id = ${endpointId}::uuid ORDER BY delivery_id LIMIT ${END_AT_ONCE}) entry,
      LATERAL ${DELIVERIES_OF_ENTRY} delivery`,
  );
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
    SELECT ctid, line, delivery_id, event_seq, members FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND horizon_from BETWEEN ${from} AND ${to}`;
  const rows = sql`(
    SELECT * FROM (${expired} AND lease_id IS NULL ORDER BY horizon_from LIMIT ${END_AT_ONCE} FOR UPDATE SKIP LOCKED) free
    UNION ALL
    SELECT * FROM (${expired} AND lease_id IS NOT NULL AND due_at <= ${now} ORDER BY due_at FOR UPDATE SKIP LOCKED) lapsed) entry`;
  const parked = await changeAt(db, sql`SELECT ctid FROM ${rows} WHERE ${isBehind(endpointId)}`, PARK);
  const taken = await takeAt(
    db,
    sql`SELECT ctid FROM ${rows}, LATERAL ${DELIVERIES_OF_ENTRY} delivery WHERE NOT ${isBehind(endpointId)} LIMIT ${END_AT_ONCE}`,
  );
  const done = await endAll(db, workspaceId, taken, { status: "dead", at: now });
  return { done, isFinished: parked.done + done < END_AT_ONCE };
}

/** For a workspace that is being erased: deletes a batch of its rows in `deliveries`, finished or not, and gives their number. */
export async function deleteSomeDeliveries(db: SqlRunner, workspaceId: string): Promise<number> {
  const keys = await db.$queryRaw<DeliveryKey[]>`
    DELETE FROM deliveries WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM deliveries WHERE workspace_id = ${workspaceId}::uuid ORDER BY id LIMIT ${END_AT_ONCE}))
    RETURNING endpoint_id AS "endpointId", id AS "deliveryId"`;
  await takeUnfinished(db, keys);
  await db.$queryRaw`DELETE FROM attempts WHERE delivery_id = ANY (${keys.map(({ deliveryId }) => deliveryId)}::text[])`;
  return keys.length;
}
