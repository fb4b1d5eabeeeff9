import { withConnection } from "./connect";
import { storedKeyCheck } from "./key-check";
import { migrationState } from "./migrations";

export interface DatabaseFacts {
  version: string;
  isReadOnly: boolean;
  flushesCommits: boolean;
  pendingMigrations: number;
  keyCheck: string | null;
  /** Whether a change of key was cut off before every secret had been encrypted anew. */
  isResealing: boolean;
  /** How far the server's clock is ahead of this machine's. */
  clockAheadMs: number;
}

type ServerFacts = Pick<DatabaseFacts, "version" | "isReadOnly" | "flushesCommits"> & { now: Date };

/** Changes nothing. It throws what would stop a start. */
export function examineDatabase(databaseUrl: string): Promise<DatabaseFacts> {
  return withConnection(databaseUrl, "read", async (client) => {
    const { pending } = await migrationState(client);
    const keyCheck = await storedKeyCheck(client);
    const isResealing =
      pending.length === 0 && (await client.query("SELECT FROM instance WHERE is_resealing")).rowCount === 1;
    const askedAt = Date.now();
    const { rows } = await client.query<ServerFacts>(`
      SELECT split_part(current_setting('server_version'), ' ', 1) AS version, clock_timestamp() AS now,
        current_setting('transaction_read_only')::boolean AS "isReadOnly",
        current_setting('fsync')::boolean AND current_setting('synchronous_commit') <> 'off' AS "flushesCommits"`);
    const [{ now, ...server }] = rows as [ServerFacts];
    const clockAheadMs = now.getTime() - (askedAt + Date.now()) / 2;
    return { ...server, pendingMigrations: pending.length, keyCheck, isResealing, clockAheadMs };
  });
}
