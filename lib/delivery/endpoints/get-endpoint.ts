import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow, Prisma } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { isUuid } from "@/lib/base/input";
import { toPage, type Page } from "@/lib/base/pages";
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

export async function getEndpoint(context: Context, id: string): Promise<Endpoint> {
  return showEndpoint(context, await findEndpoint(context.db, context.workspaceId, id));
}

function before(cursor: string): Prisma.EndpointWhereInput {
  const [time, id] = cursor.split(".");
  const createdAt = new Date(Number(time));
  return { OR: [{ createdAt: { lt: createdAt } }, { createdAt, id: { lt: id } }] };
}

export async function listEndpoints(
  context: Context,
  { limit, cursor, status }: ListEndpointsInput,
): Promise<Page<Endpoint>> {
  const endpoints = await context.db.endpoint.findMany({
    where: { workspaceId: context.workspaceId, status: { in: status }, ...(cursor && before(cursor)) },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  const page = toPage(endpoints, limit, ({ createdAt, id }) => `${createdAt.getTime()}.${id}`);
  return { ...page, data: await Promise.all(page.data.map((endpoint) => showEndpoint(context, endpoint))) };
}
