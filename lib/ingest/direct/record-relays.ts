import { Batcher } from "@/lib/base/batcher";
import type { SqlRunner } from "@/lib/base/db/sql";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import type { Relay } from "@/lib/ingest/connections/schemas";

export const RELAYS_KEPT = 200;

/** Nothing here may come from a POST's content or from the receiver's answer, which could quote it. */
export interface RelayRecord {
  connectionId: string;
  fields: string[];
  sizeBytes: number;
  result: Relay["result"];
  httpStatus?: number | null;
  error?: Relay["error"];
}

function insertRelays(db: SqlRunner, records: string, now: Date): Promise<unknown> {
  return db.$queryRaw`
    INSERT INTO relays (created_at, id, connection_id, fields, size_bytes, result, http_status, error)
    SELECT ${now}::timestamptz, relay.* FROM json_to_recordset(${records})
      AS relay(id text, "connectionId" text, fields text[], "sizeBytes" int, result text, "httpStatus" smallint, error text)
    WHERE EXISTS (SELECT FROM connections WHERE connections.id = relay."connectionId")`;
}

function trimRelays(db: SqlRunner, connectionIds: string[]): Promise<unknown> {
  return db.$queryRaw`
    DELETE FROM relays USING unnest(${connectionIds}::text[]) trimmed,
      LATERAL (SELECT id FROM relays WHERE connection_id = trimmed ORDER BY id DESC OFFSET ${RELAYS_KEPT} LIMIT 1) newest_gone
    WHERE relays.connection_id = trimmed AND relays.id <= newest_gone.id`;
}

async function write(
  { hotSql, clock }: Services,
  groups: RelayRecord[][],
): Promise<PromiseSettledResult<void>[]> {
  const now = clock.now();
  const rows = groups.flat().map((record) => ({ ...record, id: newId("rly", now) }));
  await insertRelays(hotSql, JSON.stringify(rows), now);
  await trimRelays(hotSql, [...new Set(rows.map(({ connectionId }) => connectionId))]);
  return groups.map(() => ({ status: "fulfilled", value: undefined }));
}

/** Never fails: what a receiver has taken must not be sent again for want of a record. */
export async function recordRelays(services: Services, records: RelayRecord[]): Promise<void> {
  const create = (): Batcher<RelayRecord[], void> =>
    new Batcher({ maxWeight: 1000, weigh: ({ length }) => length, run: (groups) => write(services, groups) });
  await services
    .shared("relay records", create)
    .add(records)
    .catch((err: unknown) => services.log.warn({ err }, "A relay's result could not be recorded"));
}
