import { execFile } from "node:child_process";
import { readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { runMigrations, SchemaVersionMismatchError } from "bullmq";
import pg from "pg";
import { SECOND } from "@/lib/core/clock";
import { StartupError } from "@/lib/core/errors";
import { packageRoot } from "@/lib/infra/package-root";
import { OLDEST_POSTGRES } from "./supported-version";

const MIGRATION_LOCK = 0x706f7374;
const PRISMA_LOCK = 72707369;
const NEWER_DATABASE =
  "The database was migrated by a newer version of Postern: upgrade Postern, or restore a backup made by this version.";

async function connect(databaseUrl: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis: 10 * SECOND });
  // A lost connection also fails the next query, which reports it.
  client.on("error", () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new StartupError(
      `Cannot connect to PostgreSQL at ${client.host}:${client.port} (${message || code}): check DATABASE_URL and that the server is running.`,
    );
  }
}

async function requireSupportedServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ major: number }>(
    "SELECT current_setting('server_version_num')::int / 10000 AS major",
  );
  const major = rows[0]?.major ?? 0;
  if (major < OLDEST_POSTGRES) {
    throw new StartupError(
      `DATABASE_URL points to PostgreSQL ${major}, and Postern needs ${OLDEST_POSTGRES} or newer.`,
    );
  }
}

async function bundledMigrations(): Promise<string[]> {
  const entries = await readdir(join(packageRoot, "prisma/migrations"), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
}

async function appliedMigrations(client: pg.Client): Promise<string[]> {
  const ledger = await client.query("SELECT 1 WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  if (ledger.rowCount === 0) return [];
  // The Prisma process of a start that was killed may still be at work.
  await client.query("SELECT pg_advisory_xact_lock($1)", [PRISMA_LOCK]);
  // Prisma refuses to go on after a migration that was cut short. Each is one transaction, so it can run again.
  await client.query(
    "UPDATE _prisma_migrations SET rolled_back_at = now() WHERE finished_at IS NULL AND rolled_back_at IS NULL",
  );
  const { rows } = await client.query<{ name: string }>(
    "SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL",
  );
  return rows.map((row) => row.name);
}

async function deployWithPrisma(databaseUrl: string): Promise<void> {
  const prisma = createRequire(import.meta.url).resolve("prisma/build/index.js");
  const env = { ...process.env, DATABASE_URL: databaseUrl, CHECKPOINT_DISABLE: "1", NO_COLOR: "1" };
  try {
    await promisify(execFile)(process.execPath, [prisma, "migrate", "deploy"], { cwd: packageRoot, env });
  } catch (error) {
    const report = (error as { stderr?: string }).stderr ?? "";
    if (report.includes("P3005")) {
      throw new StartupError(
        "The database in DATABASE_URL already has tables that are not Postern's: give Postern an empty one.",
      );
    }
    const reason = /ERROR: (.*)/.exec(report)?.[1] ?? report.slice(report.indexOf("Error")).trim();
    throw new StartupError(`The database could not be migrated: ${reason}.`);
  }
}

/** Brings Postern's tables and BullMQ's up to date. Processes that call it together take turns. */
export async function migrateDatabase(databaseUrl: string): Promise<void> {
  const client = await connect(databaseUrl);
  try {
    await requireSupportedServer(client);
    await client.query("SELECT pg_advisory_lock($1)", [MIGRATION_LOCK]);
    const [bundled, applied] = await Promise.all([bundledMigrations(), appliedMigrations(client)]);
    if (applied.some((name) => !bundled.includes(name))) throw new StartupError(NEWER_DATABASE);
    if (bundled.some((name) => !applied.includes(name))) await deployWithPrisma(databaseUrl);
    await runMigrations(client);
  } catch (error) {
    if (error instanceof SchemaVersionMismatchError) throw new StartupError(NEWER_DATABASE);
    if (error instanceof pg.DatabaseError) {
      throw new StartupError(`The database could not be migrated: ${error.message}.`);
    }
    throw error;
  } finally {
    await client.end();
  }
}
