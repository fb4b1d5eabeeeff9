import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { join, sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { startTask, type StepResult, type TaskStep } from "@/lib/base/tasks/tasks";
import { freeSomeLines } from "./lines";
import {
  CHANGE_AT_ONCE,
  changeAt,
  IS_UNLEASED,
  lockEndpointRows,
  QUEUES,
  rowOf,
  type DeliveryKey,
} from "./rows";

/** Once for each delivery, or a receiver that flaps would run it through its ladder in minutes. */
function pullForward(db: SqlRunner, endpointId: string, now: Date): Promise<StepResult> {
  const waiting = QUEUES.map(
    ({ retries }) => sql`SELECT * FROM (
    SELECT ctid FROM backlog
    WHERE endpoint_id = ${endpointId}::uuid AND ${retries} AND due_at > ${now} AND ${IS_UNLEASED} AND NOT pulled_forward
    ORDER BY due_at LIMIT ${CHANGE_AT_ONCE} FOR UPDATE SKIP LOCKED) queue`,
  );
  return changeAt(
    db,
    sql`${join(waiting, " UNION ALL ")} LIMIT ${CHANGE_AT_ONCE}`,
    sql`due_at = ${now}, pulled_forward = TRUE`,
  );
}

/** Makes an endpoint's retries due at once, when its circuit has closed. What one statement cannot do goes on as a task. */
export async function releaseBacklog(
  db: SqlRunner,
  { workspaceId, endpointId }: EndpointKey,
  now: Date,
): Promise<void> {
  if (!(await pullForward(db, endpointId, now)).isFinished)
    await startTask(db, { workspaceId, kind: "release_backlog", subjectId: endpointId, now });
}

/** A task's step over an endpoint's backlog. `work` gives nothing if its cause is gone, which ends the task. */
function underEndpointLock(
  work: (db: SqlRunner, endpoint: EndpointRow, now: Date) => Promise<StepResult> | undefined,
): TaskStep {
  return async ({ clock, wakeups }, transaction, { workspaceId, subjectId: endpointId }) => {
    await lockEndpointRows(transaction, workspaceId, [endpointId]);
    const endpoint = await transaction.endpoint.findUnique({ where: { id: endpointId, workspaceId } });
    const result = endpoint && (await work(transaction, endpoint, clock.now()));
    if (!result) return { done: 0, isFinished: true };
    return { ...result, afterCommit: () => wakeups.wake({ workspaceId, endpointId }) };
  };
}

/** If the circuit has opened again, its next closing releases the rest. */
export const releaseMore = underEndpointLock((db, { id, circuitOpenedAt }, now) =>
  circuitOpenedAt ? undefined : pullForward(db, id, now),
);

export const freeLines = underEndpointLock((db, { id, ordering }, now) =>
  ordering === "none" ? freeSomeLines(db, id, now) : undefined,
);

/** Makes the deliveries that an older transform failed on due at once. */
export const retryFailedTransforms = underEndpointLock((db, { id, transformVersion }, now) =>
  changeAt(
    db,
    sql`SELECT ctid FROM backlog WHERE endpoint_id = ${id}::uuid AND failed_transform < ${transformVersion}
      ORDER BY failed_transform LIMIT ${CHANGE_AT_ONCE} FOR UPDATE`,
    sql`failed_transform = NULL, due_at = CASE WHEN lease_id IS NULL AND due_at > ${now} THEN ${now} ELSE due_at END`,
  ),
);

/** Makes one delivery due at once, if it is waiting for a retry. */
export async function retryNow(
  db: SqlRunner,
  { endpointId, deliveryId }: DeliveryKey,
  now: Date,
): Promise<void> {
  const row = rowOf(sql`${endpointId}::uuid`, sql`${deliveryId}`);
  await changeAt(
    db,
    sql`SELECT place FROM ${row} found WHERE lease_id IS NULL AND due_at > ${now}`,
    sql`due_at = ${now}`,
  );
}
