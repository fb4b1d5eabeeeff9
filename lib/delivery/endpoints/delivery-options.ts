import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { invalidField, PosternError, type FieldProblem } from "@/lib/base/errors";
import type { TaskKind } from "@/lib/base/tasks/schemas";
import { startTask, takeFirstSteps, type TaskStep } from "@/lib/base/tasks/tasks";
import { freeLines, retryFailedTransforms } from "@/lib/delivery/backlog/release";
import { compileFilter } from "@/lib/delivery/matching/filter";
import { checkTransform } from "@/lib/delivery/transforms/run-transform";
import { urlProblemsIn } from "./check-url";
import { createEndpointSchema, type CreateEndpointInput } from "./schemas";

type Options = Pick<
  CreateEndpointInput,
  | "filter"
  | "transform"
  | "ordering"
  | "timeout_ms"
  | "no_retry_statuses"
  | "verification"
  | "backlog_alert_minutes"
  | "for_clients"
>;
export type OptionColumns = Partial<
  Pick<
    EndpointRow,
    | "filter"
    | "transform"
    | "ordering"
    | "timeoutMs"
    | "noRetryStatuses"
    | "verification"
    | "backlogAlertMinutes"
    | "forClients"
  >
>;

/** Checked, and as it is stored. */
export function filterText(filter: Options["filter"]): string | null | undefined {
  if (!filter) return filter;
  compileFilter(filter);
  return JSON.stringify(filter);
}

/** Checks the options that choose and shape deliveries. One that is left out stays undefined, and null is its default. */
export async function optionColumns(context: Context, options: Options): Promise<OptionColumns> {
  const { transform, ordering, no_retry_statuses: statuses } = options;
  const filter = filterText(options.filter);
  if (transform) await checkTransform(context, transform);
  if (options.for_clients && context.side) throw invalidField("for_clients", "A client has no clients.");
  return {
    filter,
    transform,
    ordering: ordering === null ? "none" : ordering,
    timeoutMs: options.timeout_ms,
    noRetryStatuses: statuses === undefined ? undefined : [...new Set(statuses)].sort(),
    verification: options.verification,
    backlogAlertMinutes: options.backlog_alert_minutes,
    forClients: options.for_clients === null ? false : options.for_clients,
  };
}

/** So that one refusal names every bad field: those that no schema can judge. */
export async function endpointProblemsIn(context: Context, body: unknown): Promise<FieldProblem[]> {
  const problems = await urlProblemsIn(context, body);
  for (const name of ["filter", "transform"] as const) {
    const { data } = createEndpointSchema.shape[name].safeParse(Object(body)[name]);
    await optionColumns(context, { [name]: data }).catch((error: unknown) => {
      if (error instanceof PosternError) problems.push(...((error.details.fields ?? []) as FieldProblem[]));
    });
  }
  return problems;
}

/** The tasks that a change calls for. */
export function backlogChanges(before: EndpointRow, updated: EndpointRow): [TaskKind, TaskStep][] {
  const changes: [TaskKind, TaskStep][] = [];
  if (before.ordering !== "none" && updated.ordering === "none") changes.push(["free_lines", freeLines]);
  if (before.transform !== null && before.transform !== updated.transform)
    changes.push(["retry_transforms", retryFailedTransforms]);
  return changes;
}

/** Starts what a change means for the backlog. Gives the tasks' first steps, to take after the commit. */
export async function startBacklogChanges(
  transaction: Transaction,
  context: Context,
  before: EndpointRow,
  updated: EndpointRow,
): Promise<() => Promise<void>> {
  const task = { workspaceId: updated.workspaceId, subjectId: updated.id, now: updated.updatedAt };
  const started: [id: string, step: TaskStep][] = [];
  for (const [kind, step] of backlogChanges(before, updated))
    started.push([await startTask(transaction, { ...task, kind }), step]);
  return async () => {
    for (const [id, step] of started) await takeFirstSteps(context, id, step);
  };
}
