import type { Context } from "@/lib/auth/context";
import { notFound } from "@/lib/core/errors";
import { isUuid } from "@/lib/core/input";
import type { Transaction } from "@/lib/infra/db/database";
import type { Endpoint as EndpointRow } from "@/lib/infra/db/generated/client";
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
