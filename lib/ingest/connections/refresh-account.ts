import type { Context } from "@/lib/access/context";
import type { MetaApp } from "./meta-app";
import { refreshRoutes } from "./refresh-routes";
import type { Account } from "./schemas";
import { showConnection, type ConnectionRow } from "./show-connection";

/** Reads the route of each of an account's numbers. One that cannot be read says why in `check_error`. */
export async function refreshAccount(
  context: Context,
  app: MetaApp,
  sourceId: string,
  wabaId: string,
): Promise<Omit<Account, "override_url">> {
  const find = (): Promise<ConnectionRow[]> =>
    context.db.connection.findMany({
      where: { workspaceId: context.workspaceId, sourceId, wabaId },
      include: { endpoint: true },
      orderBy: { id: "desc" },
    });
  await refreshRoutes(context, app, await find());
  const connections = (await find()).map((connection) => showConnection(context, connection));
  return { source_id: sourceId, waba_id: wabaId, connections };
}
