import { newCopyId } from "@/lib/access/clients/parents-endpoints";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow, Prisma } from "@/lib/base/db/generated/client";
import type { TaskKind } from "@/lib/base/tasks/schemas";
import { startTasksOf } from "@/lib/base/tasks/tasks";
import { endpointsWithBacklog } from "@/lib/delivery/backlog/measure";
import { lockHeads } from "@/lib/log/store/head";
import { backlogChanges } from "./delivery-options";

// An endpoint with `for_clients` has a copy in each client. A copy is an endpoint like any other, with a backlog, a
// circuit and a history of its own, but its settings are written only here, from the original's.

type Settings = Omit<Prisma.EndpointCreateManyInput, "id" | "workspaceId">;

/** Everything but what each copy keeps for itself, so that a new option is shared without being named here. */
function settingsOf(original: EndpointRow): Settings {
  const { id, workspaceId, connectionId, externalId, collectsFromSeq, nextSendAt, ...rest } = original;
  const { consecutiveFailures, circuitOpenedAt, nextProbeAt, metadata, ...settings } = rest;
  return { ...settings, originalId: id };
}

/** The original's lock must be held. An endpoint has no copies until its first verification. */
export async function addCopies(
  transaction: Transaction,
  original: EndpointRow,
  onlyClientId?: string,
): Promise<void> {
  if (!original.forClients || original.collectsFromSeq === null) return;
  const logs = await transaction.logHead.findMany({
    where: {
      workspaceId: onlyClientId,
      workspace: { parentId: original.workspaceId, endpoints: { none: { originalId: original.id } } },
    },
  });
  await transaction.endpoint.createMany({
    data: logs.map(({ workspaceId, lastSeq }) => ({
      ...settingsOf(original),
      id: newCopyId(),
      workspaceId,
      collectsFromSeq: lastSeq + 1n,
    })),
  });
}

/** Starts a task for each of these copies that has unfinished deliveries. */
async function startTaskForEach(
  transaction: Transaction,
  kind: TaskKind,
  copies: { id: string; workspaceId: string }[],
  now: Date,
): Promise<void> {
  const unfinished = await endpointsWithBacklog(
    transaction,
    copies.map(({ id }) => id),
  );
  const tasks = copies
    .filter(({ id }) => unfinished.has(id))
    .map(({ id, workspaceId }) => ({ workspaceId, kind, subjectId: id, now }));
  await startTasksOf(transaction, tasks);
}

function copiesOf(
  transaction: Transaction,
  originalId: string,
): Promise<{ id: string; workspaceId: string }[]> {
  return transaction.endpoint.findMany({ where: { originalId }, select: { id: true, workspaceId: true } });
}

/** It locks the clients' heads, so call it before locking the parent's. */
export async function removeCopies(
  transaction: Transaction,
  original: EndpointRow,
  now: Date,
): Promise<void> {
  if (!original.forClients) return;
  const copies = await copiesOf(transaction, original.id);
  await transaction.endpoint.deleteMany({ where: { originalId: original.id } });
  // So that no commit adds a delivery after this has looked.
  await lockHeads(
    transaction,
    copies.map(({ workspaceId }) => workspaceId),
  );
  await startTaskForEach(transaction, "delete_endpoint", copies, now);
}

/** Call it in the transaction of every change to an endpoint. The sweep wakes the copies. */
export async function updateCopies(
  transaction: Transaction,
  before: EndpointRow,
  updated: EndpointRow,
): Promise<void> {
  const { id: originalId, updatedAt: now } = updated;
  if (!updated.forClients) return removeCopies(transaction, before, now);
  await transaction.endpoint.updateMany({ where: { originalId }, data: settingsOf(updated) });
  await addCopies(transaction, updated);
  for (const [kind] of backlogChanges(before, updated))
    await startTaskForEach(transaction, kind, await copiesOf(transaction, originalId), now);
}
