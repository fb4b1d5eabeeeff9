import { join, sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { startTask, type StepResult, type TaskStep } from "@/lib/base/tasks/tasks";
import { IS_UNLEASED, QUEUES } from "./rows";

const RELEASE_AT_ONCE = 2000;

/** Once for each delivery, or a receiver that flaps would run it through its ladder in minutes. */
async function pullForward(db: SqlRunner, endpointId: string, now: Date): Promise<StepResult> {
  const waiting = QUEUES.map(
    ({ retries }) => sql`SELECT * FROM (
    SELECT ctid FROM backlog
    WHERE endpoint_id = ${endpointId}::uuid AND ${retries} AND due_at > ${now} AND ${IS_UNLEASED} AND NOT pulled_forward
    ORDER BY due_at LIMIT ${RELEASE_AT_ONCE} FOR UPDATE SKIP LOCKED) queue`,
  );
  const [{ done }] = await db.$queryRaw<[{ done: number }]>`
    WITH pulled AS (
      UPDATE backlog SET due_at = ${now}, pulled_forward = TRUE
      WHERE ctid = ANY (ARRAY(${join(waiting, " UNION ALL ")} LIMIT ${RELEASE_AT_ONCE}))
      RETURNING 1
    )
    SELECT count(*)::int AS done FROM pulled`;
  return { done, isFinished: done < RELEASE_AT_ONCE };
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

export const releaseMore: TaskStep = async (
  { clock, wakeups },
  transaction,
  { workspaceId, subjectId: endpointId },
) => {
  const [closed] = await transaction.$queryRaw<unknown[]>`
    SELECT id FROM endpoints WHERE workspace_id = ${workspaceId}::uuid AND id = ${endpointId}::uuid AND circuit_opened_at IS NULL
    FOR NO KEY UPDATE`;
  // If the circuit has opened again, its next closing releases the rest.
  if (!closed) return { done: 0, isFinished: true };
  const result = await pullForward(transaction, endpointId, clock.now());
  return { ...result, afterCommit: () => wakeups.wake({ workspaceId, endpointId }) };
};
