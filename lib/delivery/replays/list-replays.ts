import type { Context } from "@/lib/access/context";
import { toPage, type Page } from "@/lib/base/pages";
import { showReplay } from "./get-replay";
import type { ListReplaysInput, Replay } from "./schemas";

export async function listReplays(
  context: Context,
  { endpoint_id, limit, cursor }: ListReplaysInput,
): Promise<Page<Replay>> {
  const rows = await context.db.replay.findMany({
    where: { workspaceId: context.workspaceId, endpointId: { in: endpoint_id }, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const page = toPage(rows, limit, ({ id }) => id);
  const data: Replay[] = [];
  // In turn, so that a page of running replays takes one connection and not the whole pool.
  for (const row of page.data) data.push(await showReplay(context, row));
  return { ...page, data };
}
