import { defineOperation } from "@/lib/api/operation";
import { pageOf } from "@/lib/base/pages";
import { listTasksSchema, taskSchema } from "@/lib/base/tasks/schemas";
import { getTask, listTasks } from "@/lib/monitoring/tasks/read-tasks";

const tag = "Monitoring";

export const taskOperations = [
  defineOperation({
    id: "listTasks",
    method: "GET",
    path: "/v1/tasks",
    tag,
    summary: "List background tasks",
    description: "Long work that goes on after its call has answered. Newest first, and kept for 30 days.",
    access: "read",
    query: listTasksSchema,
    response: pageOf(taskSchema),
    run: (context, { query }) => listTasks(context, query),
  }),
  defineOperation({
    id: "getTask",
    method: "GET",
    path: "/v1/tasks/{id}",
    tag,
    summary: "See how far a task has come",
    access: "read",
    response: taskSchema,
    run: (context, { params }) => getTask(context, params.id),
  }),
];
