import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { freePort } from "@/e2e/support/free-port";
import { packageRoot } from "@/lib/base/config/package";
import { migrateDatabase } from "./migrate";

const folder = `${packageRoot}/prisma/migrations`;
const migrations = readdirSync(folder)
  .filter((name) => !name.endsWith(".toml"))
  .sort();

async function database(options?: { migrated: boolean }) {
  const { url, drop } = await createTestDatabase(options);
  onTestFinished(drop);
  return url;
}

test("several processes at once apply each migration once", async () => {
  const url = await database({ migrated: false });
  const applied = await Promise.all([migrateDatabase(url), migrateDatabase(url), migrateDatabase(url)]);
  expect(applied.flat()).toEqual(migrations);
  const ledger = await administer("SELECT migration_name FROM _prisma_migrations ORDER BY 1", url);
  expect(ledger.map((row) => row.migration_name)).toEqual(migrations);
  expect(await administer("SELECT version FROM bullmq.migration", url)).not.toEqual([]);
});

test("Prisma's own tools accept the ledger, and find the tables as the schema has them", async () => {
  const env = { ...process.env, DATABASE_URL: await database(), CHECKPOINT_DISABLE: "1" };
  const prisma = (command: string) =>
    promisify(execFile)("node_modules/.bin/prisma", command.split(" "), { cwd: packageRoot, env });
  expect((await prisma("migrate status")).stdout).toContain("up to date");
  const { stdout } = await prisma("migrate diff --from-config-datasource --to-schema prisma/schema");
  expect(stdout).toContain("No difference");
});

test("a migration that fails leaves no trace, and runs at the next start", async () => {
  const url = await database({ migrated: false });
  await administer("CREATE VIEW instance AS SELECT", url);
  await expect(migrateDatabase(url)).rejects.toThrow('could not be migrated: relation "instance" already');
  await administer("DROP VIEW instance", url);
  expect((await migrateDatabase(url))[0]).toMatch(/_instance$/);
});

test("a database from a newer Postern is refused", async () => {
  const url = await database();
  await administer(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
     VALUES ('later', '', '29990101000000_later', now())`,
    url,
  );
  await expect(migrateDatabase(url)).rejects.toThrow("migrated by a newer version of Postern");
});

test("a database with another program's tables is left alone", async () => {
  const url = await database({ migrated: false });
  await administer("CREATE TABLE orders (id int)", url);
  await expect(migrateDatabase(url)).rejects.toThrow("tables that are not Postern's");
});

test("a database whose encoding has no emoji is refused", async () => {
  const url = await database({ migrated: false });
  const name = new URL(url).pathname.slice(1);
  await administer(`DROP DATABASE ${name}`);
  await administer(`CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'`);
  await expect(migrateDatabase(url)).rejects.toThrow("a database in LATIN1");
});

test("an unreachable server is named, and its password is not", async () => {
  const port = await freePort();
  const error = await migrateDatabase(`postgresql://me:hunter2@127.0.0.1:${port}/db`).catch((e) => e);
  expect(error.name).toBe("StartupError");
  expect(error.message).toContain(`127.0.0.1:${port}`);
  expect(error.message).not.toContain("hunter2");
});

test.each(migrations)("%s is one transaction, so that a killed start can run it again", (name) => {
  const sql = readFileSync(`${folder}/${name}/migration.sql`, "utf8").replace(/^--.*$/gm, "");
  expect(sql.trim()).toMatch(/^BEGIN;[^]*COMMIT;$/);
});
