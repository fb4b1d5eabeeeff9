import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import type { Deleted } from "@/lib/base/output";
import { startTask, takeFirstSteps, type TaskStep } from "@/lib/base/tasks/tasks";
import { cancelSomeOfEndpoint } from "@/lib/delivery/backlog/cancel";
import { readBacklog } from "@/lib/delivery/backlog/measure";
import { lockHead } from "@/lib/log/store/head";
import { removeCopies } from "./copies";
import { lockOwnEndpoint } from "./get-endpoint";

export const cancelDeletedEndpoint: TaskStep = ({ clock }, transaction, { workspaceId, subjectId }) =>
  cancelSomeOfEndpoint(transaction, { workspaceId, reason: "endpoint_deleted", now: clock.now() }, subjectId);

/**
 * Nothing more is sent once this commits. A task cancels what is unfinished, and the deliveries stay on record. Gives
 * the task's first steps, to take after the commit. The caller holds the endpoint's lock.
 */
export async function removeEndpoint(
  transaction: Transaction,
  context: Context,
  endpoint: EndpointRow,
): Promise<() => Promise<void>> {
  const { clock, workspaceId } = context;
  const { id, url } = endpoint;
  const now = clock.now();
  await removeCopies(transaction, endpoint, now);
  // So that no commit adds a delivery after the task has looked.
  await lockHead(transaction, workspaceId);
  const { size: cancelled } = await readBacklog(transaction, endpoint, now);
  await transaction.endpoint.delete({ where: { id, workspaceId } });
  await recordAudit(transaction, context, {
    action: "endpoint.deleted",
    targetId: id,
    details: { host: new URL(url).host, cancelled },
  });
  const taskId = await startTask(transaction, {
    workspaceId,
    kind: "delete_endpoint",
    subjectId: id,
    total: cancelled,
    now,
  });
  return () => takeFirstSteps(context, taskId, cancelDeletedEndpoint);
}

export async function deleteEndpoint(context: Context, id: string): Promise<Deleted> {
  const cancelFirst = await context.db.$transaction(async (transaction) => {
    const endpoint = await lockOwnEndpoint(transaction, context.workspaceId, id);
    if (endpoint.connectionId !== null) {
      throw new PosternError(
        "conflict",
        "A connection forwards through this endpoint. Change that connection's mode, which deletes the endpoint.",
        { connection_id: endpoint.connectionId },
      );
    }
    return removeEndpoint(transaction, context, endpoint);
  });
  await cancelFirst();
  return { id, deleted: true };
}
