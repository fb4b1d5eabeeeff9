import type { Transaction } from "@/lib/base/db/database";
import type { Prisma } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import { previousAttributes, raisedFact } from "@/lib/log/events/raised-fact";
import { showConnection, type ConnectionRow } from "./read-connections";
import type { Connection } from "./schemas";

export interface Saved {
  connection: ConnectionRow;
  /** Call it once the transaction has committed. */
  wake(): void;
}

/** What a subscriber is told of. Reading the same route again, or for the first time, changes nothing. */
function changesBetween(before: Connection, now: Connection): Partial<Connection> | undefined {
  const { checked_at, check_error } = before.route;
  const route = checked_at === null ? before.route : { ...now.route, checked_at, check_error };
  const { display_phone_number, verified_name } = before;
  return previousAttributes(before, { ...now, route, display_phone_number, verified_name });
}

/** Writes `data` and raises `connection.updated` if that is news. The caller holds the log's head. */
export async function saveConnection(
  transaction: Transaction,
  services: Services,
  before: ConnectionRow,
  data: Prisma.ConnectionUpdateInput,
  { isNew = false } = {},
): Promise<Saved> {
  const { id, workspaceId, phoneNumberId, wabaId } = before;
  const update = (columns: Prisma.ConnectionUpdateInput): Promise<ConnectionRow> =>
    transaction.connection.update({ where: { id, workspaceId }, data: columns, include: { endpoint: true } });
  const written = await update(data);
  const previous = changesBetween(showConnection(services, before), showConnection(services, written));
  if (!previous || isNew) return { connection: written, wake: () => undefined };

  const connection = await update({ updatedAt: services.clock.now() });
  const fact = raisedFact(
    "connection.updated",
    { connection: showConnection(services, connection), previous_attributes: previous },
    { phoneNumberId, wabaId },
  );
  const { wake } = await raiseEvents(services, transaction, workspaceId, [fact]);
  return { connection, wake };
}
