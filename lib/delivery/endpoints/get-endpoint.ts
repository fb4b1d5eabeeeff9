import { seenEndpoints } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { notFound, PosternError } from "@/lib/base/errors";
import { isUuid } from "@/lib/base/input";
import { afterDatedCursor, datedCursorOf, toPage, type Page } from "@/lib/base/pages";
import { lockEndpointRows } from "@/lib/delivery/backlog/rows";
import type { Endpoint, ListEndpointsInput } from "./schemas";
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
  if (isUuid(id)) await lockEndpointRows(transaction, workspaceId, [id]);
  return findEndpoint(transaction, workspaceId, id);
}

/** For a change to its settings. */
export async function lockOwnEndpoint(
  transaction: Transaction,
  workspaceId: string,
  id: string,
): Promise<EndpointRow> {
  return refuseCopy(await lockEndpoint(transaction, workspaceId, id));
}

export function refuseCopy(endpoint: EndpointRow): EndpointRow {
  if (endpoint.originalId === null) return endpoint;
  throw new PosternError("conflict", "All clients share this endpoint. Change it in the parent workspace.", {
    parent_endpoint_id: endpoint.originalId,
  });
}

export async function getEndpoint(context: Context, id: string): Promise<Endpoint> {
  return showEndpoint(context, await findEndpoint(context.db, context.workspaceId, id));
}

export async function listEndpoints(
  context: Context,
  { limit, cursor, status, external_id }: ListEndpointsInput,
): Promise<Page<Endpoint>> {
  const endpoints = await context.db.endpoint.findMany({
    where: {
      workspaceId: context.workspaceId,
      status: { in: status },
      externalId: { in: external_id },
      ...seenEndpoints(context),
      ...afterDatedCursor(cursor),
    },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  const page = toPage(endpoints, limit, datedCursorOf);
  return { ...page, data: await Promise.all(page.data.map((endpoint) => showEndpoint(context, endpoint))) };
}
