import { randomUUID } from "node:crypto";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { lockEndpointRows } from "@/lib/delivery/backlog/rows";
import { isBusy } from "@/lib/ingest/connections/hold-connection";
import type { ConnectionRow } from "@/lib/ingest/connections/read-connections";
import { outdateModesOf } from "@/lib/ingest/modes/modes";
import { lockHead } from "@/lib/log/store/head";

interface Move {
  parentId: string;
  clientId: string;
  /** From the parent to the client. */
  taken: string[];
  /** From the client to the parent. */
  returned: string[];
}

async function refuseOthersAccounts(transaction: Transaction, { parentId, taken }: Move): Promise<void> {
  const held = await transaction.clientAccount.findFirst({
    where: { parentId, wabaId: { in: taken } },
    include: { workspace: true },
  });
  if (!held) return;
  const message = `The account ${held.wabaId} belongs to the client ${held.workspace.name}. Take it out of that one first.`;
  throw new PosternError("conflict", message, {
    waba_id: held.wabaId,
    client_id: held.workspaceId,
    fields: [{ path: "waba_ids", message }],
  });
}

/** The same receiver, for the events that are now the client's. */
async function forwardFromClient(
  transaction: Transaction,
  endpoint: EndpointRow,
  clientId: string,
): Promise<void> {
  const { lastSeq } = await lockHead(transaction, clientId);
  await transaction.endpoint.create({
    data: {
      ...endpoint,
      id: randomUUID(),
      workspaceId: clientId,
      externalId: null,
      metadata: {},
      collectsFromSeq: lastSeq + 1,
    },
  });
}

/**
 * A number keeps its mode, since Meta's override is as it was. The endpoint that it forwarded through stays behind, to
 * finish its backlog. Forwarding goes on in a client, but ends on the way back: the receiver was the client's.
 */
async function moveConnection(
  transaction: Transaction,
  { id, phoneNumberId, endpoint }: ConnectionRow,
  workspaceId: string,
  { keepsForwarding }: { keepsForwarding: boolean },
): Promise<void> {
  if (endpoint)
    await transaction.endpoint.update({ where: { id: endpoint.id }, data: { connectionId: null } });
  // Only a mistyped account can have given both workspaces a connection for one number.
  if (await transaction.connection.count({ where: { workspaceId, phoneNumberId } }))
    throw new PosternError(
      "conflict",
      `Both workspaces have a connection for the number ${phoneNumberId}. Delete one first.`,
    );
  await transaction.connection.update({
    where: { id },
    data: { workspaceId, ...(endpoint && !keepsForwarding && { mode: "inbox" }) },
  });
  if (endpoint && keepsForwarding) await forwardFromClient(transaction, endpoint, workspaceId);
}

/**
 * Moves accounts, with their numbers, between a client and its parent. Every process obeys from the commit on. The
 * caller holds the parent's row. This locks endpoints and then both heads, so call it last.
 */
export async function moveAccounts(transaction: Transaction, move: Move, now: Date): Promise<void> {
  const { parentId, clientId, taken, returned } = move;
  if (taken.length + returned.length === 0) return;
  await refuseOthersAccounts(transaction, move);
  const moving = {
    OR: [
      { workspaceId: parentId, wabaId: { in: taken } },
      { workspaceId: clientId, wabaId: { in: returned } },
    ],
  };
  for (const { id, workspaceId } of await transaction.endpoint.findMany({
    where: { connection: moving },
    orderBy: { id: "asc" },
  }))
    await lockEndpointRows(transaction, workspaceId, [id]);
  await outdateModesOf(transaction, parentId, [clientId]);

  await transaction.clientAccount.deleteMany({ where: { workspaceId: clientId, wabaId: { in: returned } } });
  await transaction.clientAccount.createMany({
    data: taken.map((wabaId) => ({ parentId, workspaceId: clientId, wabaId })),
  });
  for (const connection of await transaction.connection.findMany({
    where: moving,
    include: { endpoint: true },
  })) {
    if (isBusy(connection, now))
      throw new PosternError(
        "conflict",
        `The mode of the number ${connection.phoneNumberId} is being changed. Try again when that has ended.`,
      );
    const toClient = connection.workspaceId === parentId;
    await moveConnection(transaction, connection, toClient ? clientId : parentId, {
      keepsForwarding: toClient,
    });
  }
}
