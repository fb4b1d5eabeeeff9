import type { Context } from "@/lib/auth/context";
import { type Page, toPage } from "@/lib/core/pages";
import type { Prisma } from "@/lib/infra/db/generated/client";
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
