import type { Connection as Row, Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { ingestUrlOf } from "@/lib/ingest/sources/show-source";
import { routeOf } from "./route";
import { connectionSchema, type Connection } from "./schemas";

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
