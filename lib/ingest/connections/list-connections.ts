import type { Context } from "@/lib/access/context";
import { toPage, type Page } from "@/lib/base/pages";
import type { Connection, ListConnectionsInput } from "./schemas";
import { showConnection } from "./show-connection";

export async function listConnections(
  context: Context,
  input: ListConnectionsInput,
): Promise<Page<Connection>> {
  const connections = await context.db.connection.findMany({
    where: {
      workspaceId: context.workspaceId,
      id: { lt: input.cursor },
      sourceId: { in: input.source_id },
      wabaId: { in: input.waba_id },
      phoneNumberId: { in: input.phone_number_id },
      mode: { in: input.mode },
    },
    include: { endpoint: true },
    orderBy: { id: "desc" },
    take: input.limit + 1,
  });
  return toPage(
    connections.map((connection) => showConnection(context, connection)),
    input.limit,
    ({ id }) => id,
  );
}
