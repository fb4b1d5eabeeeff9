import type { Context } from "@/lib/access/context";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { Source } from "./schemas";
import { showSource } from "./show-source";

export async function listSources(context: Context, { limit, cursor }: PageQuery): Promise<Page<Source>> {
  const sources = await context.db.source.findMany({
    where: { workspaceId: context.workspaceId, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    sources.map((source) => showSource(context, source)),
    limit,
    ({ id }) => id,
  );
}
