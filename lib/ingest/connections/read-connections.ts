import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Connection as Row, Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { toPage, type Page } from "@/lib/base/pages";
import type { Services } from "@/lib/base/process/services";
import { ingestUrlOf } from "@/lib/ingest/sources/read-sources";
import { routeOf } from "./route";
import { connectionSchema, type Connection, type ListConnectionsInput } from "./schemas";

/** A connection that was read with `include: { endpoint: true }`. */
export type ConnectionRow = Row & { endpoint: EndpointRow | null };

export function showConnection({ config }: Pick<Services, "config">, connection: ConnectionRow): Connection {
  const { endpoint } = connection;
  return {
    id: connection.id,
    source_id: connection.sourceId,
    waba_id: connection.wabaId,
    phone_number_id: connection.phoneNumberId,
    display_phone_number: connection.displayPhoneNumber,
    verified_name: connection.verifiedName,
    mode: connection.mode,
    destination_url: endpoint?.url ?? connection.directUrl,
    format: connectionSchema.shape.format.parse(endpoint?.format ?? null),
    endpoint_id: endpoint?.id ?? null,
    endpoint_status: endpoint?.status ?? null,
    route: routeOf(connection, ingestUrlOf(config, connection.sourceId)),
    created_at: connection.createdAt.toISOString(),
    updated_at: connection.updatedAt.toISOString(),
  };
}

export async function findConnection(
  db: Transaction,
  workspaceId: string,
  id: string,
): Promise<ConnectionRow> {
  const connection = await db.connection.findUnique({
    where: { id, workspaceId },
    include: { endpoint: true },
  });
  if (!connection) throw notFound("connection");
  return connection;
}

export async function getConnection(context: Context, id: string): Promise<Connection> {
  return showConnection(context, await findConnection(context.db, context.workspaceId, id));
}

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
