import { maySee } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import type { Task as TaskRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page } from "@/lib/base/pages";
import { TASK_TITLES, type ListTasksInput, type Task, type TaskKind } from "@/lib/base/tasks/schemas";

function showTask(row: TaskRow): Task {
  const kind = row.kind as TaskKind;
  return {
    id: row.id,
    kind,
    title: TASK_TITLES[kind],
    subject_id: row.subjectId,
    status: row.finishedAt ? "completed" : row.failures > 0 ? "failing" : "running",
    done: row.done,
    total: row.total,
    created_at: row.createdAt.toISOString(),
    finished_at: isoOrNull(row.finishedAt),
  };
}

export async function listTasks(
  { db, workspaceId, side }: Context,
  { limit, cursor, unfinished }: ListTasksInput,
): Promise<Page<Task>> {
  const rows = await db.task.findMany({
    where: { workspaceId, id: { lt: cursor }, finishedAt: unfinished ? null : undefined },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const page = toPage(rows.map(showTask), limit, ({ id }) => id);
  return { ...page, data: page.data.filter(({ subject_id }) => maySee({ side }, subject_id)) };
}

export async function getTask({ db, workspaceId, side }: Context, id: string): Promise<Task> {
  const row = await db.task.findUnique({ where: { id, workspaceId } });
  if (!row || !maySee({ side }, row.subjectId)) throw notFound("task");
  return showTask(row);
}
