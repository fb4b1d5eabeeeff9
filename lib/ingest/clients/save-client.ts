import { recordAudit } from "@/lib/access/audit/record-audit";
import { findClient, showClient } from "@/lib/access/clients/read-clients";
import {
  MAX_CLIENTS,
  type Client,
  type CreateClientInput,
  type UpdateClientInput,
} from "@/lib/access/clients/schemas";
import type { Context } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import { endAlert } from "@/lib/base/alerting/raise-alert";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import type { Transaction } from "@/lib/base/db/database";
import { PosternError } from "@/lib/base/errors";
import { labelColumns, refuseTakenExternalId } from "@/lib/base/labels";
import type { Deleted } from "@/lib/base/output";
import { startTask } from "@/lib/base/tasks/tasks";
import { lockEndpointRows } from "@/lib/delivery/backlog/rows";
import { addCopies } from "@/lib/delivery/endpoints/copies";
import { moveAccounts } from "./move-accounts";

/** From then on a change to one of the parent's endpoints finds the new client. */
async function copyParentsEndpoints(
  transaction: Transaction,
  parentId: string,
  clientId: string,
): Promise<void> {
  const where = { workspaceId: parentId };
  const all = await transaction.endpoint.findMany({ where, select: { id: true } });
  await lockEndpointRows(
    transaction,
    parentId,
    all.map(({ id }) => id),
  );
  for (const original of await transaction.endpoint.findMany({ where }))
    await addCopies(transaction, original, clientId);
}

export function createClient(context: Context, input: CreateClientInput): Promise<Client> {
  const { db, clock, vault, workspaceId: parentId } = context;
  const { name, access_token } = input;
  const taken = [...new Set(input.waba_ids)];
  return db.$transaction(async (transaction) => {
    const parent = await lockWorkspace(transaction, parentId);
    if (parent.parentId) throw new PosternError("conflict", "A client has no clients. Add it to the parent.");
    if ((await transaction.workspace.count({ where: { parentId, deletedAt: null } })) >= MAX_CLIENTS)
      throw new PosternError(
        "limit_reached",
        `A workspace can have ${MAX_CLIENTS} clients. Delete one first.`,
        { limit: MAX_CLIENTS },
      );

    const now = clock.now();
    const { id } = await transaction.workspace
      .create({
        data: {
          name,
          parentId,
          ...labelColumns(input),
          sealedAccessToken: access_token && vault.seal(access_token),
          retentionDays: parent.retentionDays,
          createdAt: now,
          logHead: { create: {} },
        },
      })
      .catch(refuseTakenExternalId("client"));
    await recordAudit(transaction, context, {
      action: "client.created",
      targetId: id,
      details: { name, waba_ids: taken },
    });
    await copyParentsEndpoints(transaction, parentId, id);
    await moveAccounts(transaction, { parentId, clientId: id, taken, returned: [] }, now);
    return showClient(await findClient(transaction, parentId, id));
  });
}

export function updateClient(
  context: Context,
  id: string,
  { expected, ...input }: UpdateClientInput,
): Promise<Client> {
  const { db, clock, vault, workspaceId: parentId } = context;
  const { name, access_token } = input;
  return db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, parentId);
    const client = await findClient(transaction, parentId, id);
    const before = showClient(client);
    const wanted = [...new Set(input.waba_ids ?? before.waba_ids)].sort();
    refuseIfChanged(before, expected, { ...input, waba_ids: wanted });
    await transaction.workspace
      .update({
        where: { id },
        data: { name, ...labelColumns(input), sealedAccessToken: access_token && vault.seal(access_token) },
      })
      .catch(refuseTakenExternalId("client"));
    if (
      access_token !== undefined &&
      access_token !== (client.sealedAccessToken && vault.open(client.sealedAccessToken))
    )
      await endAlert(transaction, { kind: "token_expired", workspaceId: id, subjectId: id });

    const taken = wanted.filter((wabaId) => !before.waba_ids.includes(wabaId));
    const returned = before.waba_ids.filter((wabaId) => !wanted.includes(wabaId));
    await recordAudit(transaction, context, {
      action: "client.updated",
      targetId: id,
      details: { name: name ?? before.name, fields: Object.keys(input), taken, returned },
    });
    await moveAccounts(transaction, { parentId, clientId: id, taken, returned }, clock.now());
    return showClient(await findClient(transaction, parentId, id));
  });
}

async function signEveryoneOut(transaction: Transaction, workspaceId: string): Promise<void> {
  const where = { workspaceId };
  // Whoever belongs to another workspace too stays signed in to that one.
  await transaction.login.deleteMany({ where: { user: { memberships: { some: where, every: where } } } });
  await transaction.membership.deleteMany({ where });
  await transaction.invitation.deleteMany({ where });
  await transaction.portalLink.deleteMany({ where });
  await transaction.apiKey.deleteMany({ where });
}

/** Nothing can reach the client once this commits, and it sends nothing more. A task of the parent's erases the rest. */
export function deleteClient(context: Context, id: string): Promise<Deleted> {
  const { db, clock, workspaceId: parentId } = context;
  return db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, parentId);
    const { name, waba_ids: returned } = showClient(await findClient(transaction, parentId, id));
    const now = clock.now();
    await transaction.workspace.update({
      where: { id },
      data: { deletedAt: now, externalId: null, sealedAccessToken: null },
    });
    await signEveryoneOut(transaction, id);
    await recordAudit(transaction, context, {
      action: "client.deleted",
      targetId: id,
      details: { name, returned },
    });
    await startTask(transaction, { workspaceId: parentId, kind: "erase_client", subjectId: id, now });

    // The originals' too, so that a change to one cannot put its copy back.
    for (const workspaceId of [parentId, id]) {
      const endpoints = await transaction.endpoint.findMany({ where: { workspaceId }, select: { id: true } });
      await lockEndpointRows(
        transaction,
        workspaceId,
        endpoints.map((endpoint) => endpoint.id),
      );
    }
    await moveAccounts(transaction, { parentId, clientId: id, taken: [], returned }, now);
    await transaction.endpoint.deleteMany({ where: { workspaceId: id } });
    // Without a head, nothing is appended to the log, and nothing follows it.
    await transaction.logHead.delete({ where: { workspaceId: id } });
    return { id, deleted: true };
  });
}
