import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import { after, DAY, MINUTE, SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Task as TaskRow } from "@/lib/base/db/generated/client";
import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { TASK_TITLES, type TaskKind } from "./schemas";

// A task is work that is too long for one transaction, such as cancelling a million deliveries. It is stored
// with its cause, and then goes in short steps. Each step commits with its progress, so a restart loses nothing.

type RunningTask = Pick<TaskRow, "id" | "workspaceId" | "subjectId">;

export interface StepResult {
  /** How many events or deliveries this step dealt with. */
  done: number;
  isFinished: boolean;
  /** Called once the step has committed. */
  afterCommit?(): void;
}

/** Does the next piece of a task, and finds its place from what is left to do. It must take no more than a moment. */
export type TaskStep = (
  services: Services,
  transaction: Transaction,
  task: RunningTask,
) => Promise<StepResult>;

export interface NewTask {
  workspaceId: string;
  kind: TaskKind;
  subjectId: string;
  total?: number;
  now: Date;
}

const FAILURES_TO_ALERT = 5;
const LONGEST_RETRY_MS = 5 * MINUTE;
const KEEP_FINISHED_MS = 30 * DAY;

/** Call it in the transaction that makes the work necessary. Gives the tasks' ids. */
export async function startTasksOf(db: SqlRunner, tasks: NewTask[]): Promise<string[]> {
  const rows = tasks.map((task) => ({ ...task, id: newId("tsk", task.now) }));
  await db.$queryRaw`
    INSERT INTO tasks (id, workspace_id, kind, subject_id, total, created_at, due_at)
    SELECT *, now FROM json_to_recordset(${JSON.stringify(rows)}::json)
      AS task(id text, "workspaceId" uuid, kind text, "subjectId" text, total int, now timestamptz)`;
  return rows.map(({ id }) => id);
}

export async function startTask(db: SqlRunner, task: NewTask): Promise<string> {
  const [id = ""] = await startTasksOf(db, [task]);
  return id;
}

async function noteFailure({ db, clock, log }: Services, task: TaskRow, err: unknown): Promise<void> {
  const { id, workspaceId } = task;
  log.error({ err, task_id: id }, "A task's step failed, and will be tried again");
  const failures = task.failures + 1;
  const dueAt = after(clock.now(), Math.min(2 ** task.failures * SECOND, LONGEST_RETRY_MS));
  await db.$transaction(async (transaction) => {
    await transaction.task.update({ where: { id }, data: { failures, dueAt } });
    const title = TASK_TITLES[task.kind as TaskKind];
    if (failures === FAILURES_TO_ALERT)
      await raiseAlert(transaction, { workspaceId, kind: "task_failing", subjectId: id, title });
  });
}

/** Takes one step of the task that `choice` locks. Says whether there was one. */
async function takeStep(
  services: Services,
  choice: Sql,
  stepOf: (kind: TaskKind) => TaskStep,
): Promise<boolean> {
  const { db, clock } = services;
  let task: TaskRow | undefined;
  try {
    const result = await db.$transaction(async (transaction) => {
      const [chosen] = await transaction.$queryRaw<{ id: string }[]>`
        SELECT id FROM tasks WHERE finished_at IS NULL AND ${choice}`;
      if (!chosen) return undefined;
      task = await transaction.task.findUniqueOrThrow({ where: chosen });
      const result = await stepOf(task.kind as TaskKind)(services, transaction, task);
      const now = clock.now();
      await transaction.task.update({
        where: chosen,
        data: {
          done: { increment: result.done },
          failures: 0,
          dueAt: now,
          finishedAt: result.isFinished ? now : null,
        },
      });
      return result;
    });
    result?.afterCommit?.();
    return result !== undefined;
  } catch (err) {
    if (!task) throw err;
    await noteFailure(services, task, err);
    return true;
  }
}

/** For the call that started a task: a small one is then over by the answer. What is left goes to the workers. */
export async function takeFirstSteps(
  services: Services,
  id: string,
  step: TaskStep,
  steps = 3,
): Promise<void> {
  const choice = sql`id = ${id} AND failures = 0 FOR UPDATE`;
  try {
    for (let left = steps; left > 0 && (await takeStep(services, choice, () => step)); left--);
  } catch (err) {
    // The task is stored, so the call has succeeded all the same.
    services.log.warn({ err, task_id: id }, "A task was left to the workers");
  }
}

/** One step of the task that has waited longest, so that tasks take turns. Says whether any was due. */
export function stepNextTask(services: Services, steps: Record<TaskKind, TaskStep>): Promise<boolean> {
  const choice = sql`(failures = 0 OR due_at <= ${services.clock.now()}) ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED`;
  return takeStep(services, choice, (kind) => steps[kind]);
}

export async function purgeTasks({ db, clock }: Services): Promise<void> {
  await db.task.deleteMany({ where: { finishedAt: { lt: after(clock.now(), -KEEP_FINISHED_MS) } } });
}
