import type { Context } from "@/lib/access/context";
import type { Prisma } from "@/lib/base/db/generated/client";
import { toPage, type Page } from "@/lib/base/pages";
import type { Endpoint, ListEndpointsInput } from "./schemas";
import { showEndpoint } from "./show-endpoint";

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
