import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { packageRoot } from "@/lib/base/config/package";
import { StartupError } from "@/lib/base/errors";
import { hasTable } from "./connect";

// These are Prisma's migrations and Prisma's ledger. `prisma migrate deploy` is not what applies them, because
// it downloads an engine into the package, and records a migration apart from its transaction.

export const LEDGER = "_prisma_migrations";
export const NEWER_DATABASE =
  "The database was migrated by a newer version of Postern: upgrade Postern, or restore a backup made by this version.";

const FOLDER = join(packageRoot, "prisma/migrations");

const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS ${LEDGER} (
    id VARCHAR(36) PRIMARY KEY,
    checksum VARCHAR(64) NOT NULL,
    finished_at TIMESTAMPTZ,
    migration_name VARCHAR(255) NOT NULL,
    logs TEXT,
    rolled_back_at TIMESTAMPTZ,
    started_at TIMESTAMPTZ NOT NULL DEFAULT now(),
    applied_steps_count INTEGER NOT NULL DEFAULT 0
  )`;

export async function bundledMigrations(): Promise<string[]> {
  const entries = await readdir(FOLDER, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}

async function readLedger(client: pg.Client): Promise<string[]> {
  if (!(await hasTable(client, LEDGER))) return [];
  const { rows } = await client.query<{ name: string }>(
    `SELECT migration_name AS name FROM ${LEDGER} WHERE finished_at IS NOT NULL ORDER BY 1`,
  );
  return rows.map((row) => row.name);
}

async function hasOtherTables(client: pg.Client): Promise<boolean> {
  const { rowCount } = await client.query(
    `SELECT FROM pg_class c
     WHERE relnamespace = quote_ident(current_schema())::regnamespace AND relkind IN ('r', 'p') AND relname <> $1
       AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')`,
    [LEDGER],
  );
  return rowCount !== 0;
}

/** Migrations, Prisma and backups all go by the first schema of the search path. */
async function requireLedgerInFirstSchema(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ schema: string }>(
    `SELECT nspname AS schema FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
     WHERE pg_class.oid = to_regclass($1) AND nspname <> current_schema()`,
    [LEDGER],
  );
  if (!rows[0]) return;
  throw new StartupError(
    `The database has been migrated in the schema ${rows[0].schema}, which is not the first of the search_path: put it first, or take it out to start afresh.`,
  );
}

/** Refuses a database that belongs to another program or to a newer Postern. */
export async function migrationState(client: pg.Client): Promise<{ applied: string[]; pending: string[] }> {
  await requireLedgerInFirstSchema(client);
  const [bundled, applied] = await Promise.all([bundledMigrations(), readLedger(client)]);
  if (!applied.some((name) => bundled.includes(name)) && (await hasOtherTables(client))) {
    throw new StartupError(
      "The database in DATABASE_URL already has tables that are not Postern's: give Postern an empty one.",
    );
  }
  if (applied.some((name) => !bundled.includes(name))) throw new StartupError(NEWER_DATABASE);
  return { applied, pending: bundled.filter((name) => !applied.includes(name)) };
}

/** The change and its line in the ledger commit together, so a kill at any moment leaves both or neither. */
export async function applyMigration(client: pg.Client, name: string): Promise<void> {
  const script = await readFile(join(FOLDER, name, "migration.sql"), "utf8");
  await client.query("BEGIN");
  await client.query(CREATE_LEDGER);
  await client.query(
    `INSERT INTO ${LEDGER} (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), createHash("sha256").update(script).digest("hex"), name],
  );
  // The script's own COMMIT ends the transaction.
  await client.query(script);
}
