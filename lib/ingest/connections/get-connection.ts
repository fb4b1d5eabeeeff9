import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { notFound } from "@/lib/base/errors";
import type { Connection } from "./schemas";
import { showConnection, type ConnectionRow } from "./show-connection";

export async function findConnection(
  db: Transaction,
  workspaceId: string,
  id: string,
): Promise<ConnectionRow> {
  const connection = await db.connection.findUnique({
    where: { id, workspaceId },
    include: { endpoint: true },
  });
  if (!connection) throw notFound("connection");
  return connection;
}

export async function getConnection(context: Context, id: string): Promise<Connection> {
  return showConnection(context, await findConnection(context.db, context.workspaceId, id));
}
