import { runMigrations, SchemaVersionMismatchError } from "bullmq";
import type pg from "pg";
import { StartupError } from "@/lib/base/errors";
import { withConnection } from "./connect";
import { applyMigration, migrationState, NEWER_DATABASE } from "./migrations";

const MIGRATION_LOCK = 0x706f7374;

/** Keeps every other process from migrating, and so from starting, until the connection ends. */
export async function lockMigrations(client: pg.Client): Promise<void> {
  await client.query("SELECT pg_advisory_lock($1)", [MIGRATION_LOCK]);
}

/** Brings Postern's tables and BullMQ's up to date, and names what it applied. Callers take turns. */
export function migrateDatabase(databaseUrl: string): Promise<string[]> {
  return withConnection(databaseUrl, "migrated", async (client) => {
    await lockMigrations(client);
    const { pending } = await migrationState(client);
    for (const name of pending) await applyMigration(client, name);
    await runMigrations(client).catch((error: unknown) => {
      throw error instanceof SchemaVersionMismatchError ? new StartupError(NEWER_DATABASE) : error;
    });
    return pending;
  });
}
