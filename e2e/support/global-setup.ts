import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clusterDirIn, clusterUrl, prepareCluster } from "@/cli/postgres/cluster";
import { requirePrograms } from "@/cli/postgres/programs";
import { startServer } from "@/cli/postgres/start-server";
import { packageRoot } from "@/lib/base/config/package";
import { administer, TEMPLATE } from "./database";
import { TOOLS_DIR } from "./tools";

const CACHE = join(packageRoot, ".cache/test-clusters");
const THROW_AWAY = { fsync: "off", full_page_writes: "off", max_connections: 500 };
const OPTIONS = { installDir: TOOLS_DIR, initdbArgs: ["--no-sync", "--wal-segsize=1"] };

async function schemaFingerprint() {
  const migrations = join(packageRoot, "prisma/migrations");
  const files = (await readdir(migrations, { recursive: true }))
    .filter((name) => name.endsWith(".sql"))
    .sort();
  const hash = createHash("sha256").update(JSON.stringify([await requirePrograms(TOOLS_DIR), files]));
  for (const file of files) hash.update(await readFile(join(migrations, file)));
  hash.update(await readFile(join(packageRoot, "node_modules/bullmq/package.json")));
  return hash.digest("hex").slice(0, 16);
}

async function createMigratedCluster(dataDir: string) {
  const cluster = await prepareCluster(dataDir, OPTIONS);
  const server = await startServer(cluster, THROW_AWAY);
  try {
    await administer(`CREATE DATABASE ${TEMPLATE}`, clusterUrl(cluster.dir));
    const { migrateDatabase } = await import("@/lib/base/db/migrate");
    await migrateDatabase(clusterUrl(cluster.dir, TEMPLATE));
  } finally {
    await server.stop();
  }
}

async function saveCopy(clusterDir: string, saved: string) {
  await mkdir(CACHE, { recursive: true });
  const draft = `${saved}.${process.pid}`;
  await cp(clusterDir, draft, { recursive: true });
  // Another run may have saved the same cluster meanwhile.
  await rename(draft, saved).catch(() => rm(draft, { recursive: true }));
}

/** The throw-away PostgreSQL of `createTestDatabase`, copied from a migrated one to start fast. Gives what stops it. */
export async function startTestPostgres(settings: Parameters<typeof startServer>[1]) {
  const dataDir = await mkdtemp(join(tmpdir(), "postern-test-"));
  const saved = join(CACHE, await schemaFingerprint());
  if (existsSync(saved)) {
    await cp(saved, clusterDirIn(dataDir), { recursive: true });
  } else {
    await createMigratedCluster(dataDir);
    await saveCopy(clusterDirIn(dataDir), saved);
  }
  const cluster = await prepareCluster(dataDir, OPTIONS);
  const server = await startServer(cluster, settings);
  process.env.TEST_POSTGRES_URL = clusterUrl(cluster.dir);
  return async () => {
    await server.stop();
    await rm(dataDir, { recursive: true, force: true });
  };
}

/** One for a whole run of Vitest or Playwright. */
export default function globalSetup() {
  return startTestPostgres(THROW_AWAY);
}
