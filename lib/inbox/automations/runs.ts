import type { Context } from "@/lib/access/context";
import type { AutomationRun as RunRow } from "@/lib/base/db/generated/client";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page } from "@/lib/base/pages";
import { eventWithId } from "@/lib/log/store/read";
import { firstKeptSeq } from "@/lib/log/store/retention-window";
import { REASONS, type ActionResult, type ListRunsInput, type Reason, type Run } from "./schemas";

/** An action's result as a run's row holds it. */
export type Outcome = Pick<ActionResult, "type" | "status"> & {
  reason?: Reason;
  message_id?: string;
  error?: ActionResult["error"];
};

export function outcomesOf({ actions }: Pick<RunRow, "actions">): Outcome[] {
  return JSON.parse(actions) as Outcome[];
}

export function statusOf(outcomes: Outcome[]): Run["status"] {
  const firstThatHolds = ["pending", "failed", "completed"] as const;
  return firstThatHolds.find((status) => outcomes.some((each) => each.status === status)) ?? "skipped";
}

export function showReason(reason: Reason | undefined): Pick<Run, "reason" | "explanation"> {
  return { reason: reason ?? null, explanation: reason ? REASONS[reason] : null };
}

/** Why nothing at all is done. If the reasons differ, it is the reply's, which is what people ask about. */
export function reasonOf(outcomes: Outcome[]): Reason | undefined {
  if (statusOf(outcomes) !== "skipped") return undefined;
  return (outcomes.find(({ type }) => type === "reply") ?? outcomes[0])?.reason;
}

export function showRun(row: RunRow): Run {
  const outcomes = outcomesOf(row);
  return {
    id: row.id,
    automation_id: row.automationId,
    automation_name: row.automationName,
    event_id: row.eventId,
    event_type: row.eventType,
    conversation_id: row.conversationId,
    status: statusOf(outcomes),
    ...showReason(reasonOf(outcomes)),
    actions: outcomes.map(({ type, status, reason, message_id = null, error = null }) => ({
      type,
      status,
      ...showReason(reason),
      message_id,
      error,
    })),
    created_at: row.createdAt.toISOString(),
    finished_at: isoOrNull(row.finishedAt),
  };
}

/** A run is gone once its event has expired, whether or not the purge has come. */
export async function listRuns(context: Context, input: ListRunsInput): Promise<Page<Run>> {
  const { db, workspaceId } = context;
  const event = input.event_id === undefined ? undefined : await eventWithId(db, workspaceId, input.event_id);
  const rows = await db.automationRun.findMany({
    where: {
      workspaceId,
      id: { lt: input.cursor },
      automationId: input.automation_id && { in: input.automation_id },
      status: input.status && { in: input.status },
      eventSeq: {
        gte: await firstKeptSeq(context),
        equals: input.event_id === undefined ? undefined : (event?.seq ?? 0),
      },
    },
    orderBy: { id: "desc" },
    take: input.limit + 1,
  });
  return toPage(rows.map(showRun), input.limit, ({ id }) => id);
}
