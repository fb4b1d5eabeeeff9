import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import type { Source } from "./schemas";
import { showSource } from "./show-source";

export async function findSource(db: Transaction, workspaceId: string, id: string): Promise<SourceRow> {
  const source = await db.source.findUnique({ where: { id, workspaceId } });
  if (!source) throw notFound("source");
  return source;
}

export async function lockSource(
  transaction: Transaction,
  workspaceId: string,
  id: string,
): Promise<SourceRow> {
  await transaction.$executeRaw`SELECT FROM sources WHERE id = ${id} AND workspace_id = ${workspaceId}::uuid FOR UPDATE`;
  return findSource(transaction, workspaceId, id);
}

export async function getSource(context: Context, id: string): Promise<Source> {
  return showSource(context, await findSource(context.db, context.workspaceId, id));
}
