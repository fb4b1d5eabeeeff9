import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { isUuid } from "@/lib/base/input";
import type { Endpoint } from "./schemas";
import { showEndpoint } from "./show-endpoint";

export async function findEndpoint(db: Transaction, workspaceId: string, id: string): Promise<EndpointRow> {
  const endpoint = isUuid(id) ? await db.endpoint.findUnique({ where: { id, workspaceId } }) : null;
  if (!endpoint) throw notFound("endpoint");
  return endpoint;
}

/** Whatever changes an endpoint or its backlog takes this lock first, as recording outcomes does. */
export async function lockEndpoint(
  transaction: Transaction,
  workspaceId: string,
  id: string,
): Promise<EndpointRow> {
  if (isUuid(id)) {
    await transaction.$executeRaw`SELECT FROM endpoints WHERE id = ${id}::uuid AND workspace_id = ${workspaceId}::uuid FOR NO KEY UPDATE`;
  }
  return findEndpoint(transaction, workspaceId, id);
}

export async function getEndpoint(context: Context, id: string): Promise<Endpoint> {
  return showEndpoint(context, await findEndpoint(context.db, context.workspaceId, id));
}
