import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Workspace as WorkspaceRow } from "@/lib/base/db/generated/client";
import { notFound, PosternError } from "@/lib/base/errors";
import { isUuid } from "@/lib/base/input";
import { showLabels } from "@/lib/base/labels";
import { afterDatedCursor, datedCursorOf, toPage, type Page } from "@/lib/base/pages";
import type { Client, ListClientsInput } from "./schemas";

// A client is a workspace that another, its parent, runs for one of the businesses that it serves.

export type ClientRow = WorkspaceRow & { accounts: { wabaId: string }[] };

export const WITH_ACCOUNTS = { accounts: { orderBy: { wabaId: "asc" } } } as const;

export function showClient(client: ClientRow): Client {
  return {
    id: client.id,
    name: client.name,
    waba_ids: client.accounts.map(({ wabaId }) => wabaId),
    has_access_token: client.sealedAccessToken !== null,
    ...showLabels(client),
    created_at: client.createdAt.toISOString(),
  };
}

/** Null unless the id is a client's. */
export async function parentOf(db: Transaction, id: string): Promise<string | null> {
  if (!isUuid(id)) return null;
  const client = await db.workspace.findUnique({
    where: { id, deletedAt: null },
    select: { parentId: true },
  });
  return client?.parentId ?? null;
}

export async function findClient(db: Transaction, parentId: string, id: string): Promise<ClientRow> {
  const client =
    isUuid(id) &&
    (await db.workspace.findUnique({ where: { id, parentId, deletedAt: null }, include: WITH_ACCOUNTS }));
  if (!client) throw notFound("client");
  return client;
}

export async function getClient({ db, workspaceId }: Context, id: string): Promise<Client> {
  return showClient(await findClient(db, workspaceId, id));
}

export async function listClients(
  { db, workspaceId }: Context,
  { limit, cursor, external_id, waba_id }: ListClientsInput,
): Promise<Page<Client>> {
  const clients = await db.workspace.findMany({
    where: {
      parentId: workspaceId,
      deletedAt: null,
      externalId: { in: external_id },
      accounts: waba_id && { some: { wabaId: { in: waba_id } } },
      ...afterDatedCursor(cursor),
    },
    include: WITH_ACCOUNTS,
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  const page = toPage(clients, limit, datedCursorOf);
  return { ...page, data: page.data.map(showClient) };
}

/** A client may use only its own accounts, and its parent only those that are no client's. */
export async function requireAccount(db: Transaction, workspaceId: string, wabaId: string): Promise<void> {
  const { parentId } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const account = await db.clientAccount.findUnique({
    where: { parentId_wabaId: { parentId: parentId ?? workspaceId, wabaId } },
    include: { workspace: true },
  });
  if (parentId && account?.workspaceId !== workspaceId) throw notFound("account");
  if (parentId || !account) return;
  throw new PosternError(
    "conflict",
    `This account belongs to the client ${account.workspace.name}. Do this in that client.`,
    { client_id: account.workspaceId },
  );
}
