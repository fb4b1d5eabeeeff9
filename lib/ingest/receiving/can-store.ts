import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { groupCommit } from "@/lib/ingest/commit/group-commit";

const OVER_CONFIGURED_LIMIT = "53400";
const PATIENCE_MS = 2 * SECOND;
/** A load balancer sends nothing to a process that is not ready, so it cannot wait for a commit to prove itself. */
const DOUBT_FOR_MS = 5 * SECOND;

/**
 * It changes nothing, but fails on a database that is down, read-only, not migrated or out of room. For the last,
 * it makes more rows than it has memory for, and they go to a temporary file.
 */
async function probe(db: SqlRunner): Promise<void> {
  await Promise.all([
    db.$queryRaw`UPDATE log_heads SET last_seq = last_seq WHERE FALSE`,
    db.$queryRaw`SET LOCAL work_mem = '64kB'`,
    db.$queryRaw`SELECT count(*) FROM generate_series(1, 5000)`,
  ]);
}

/** The queue is not asked, since Meta never waits for it. */
export async function canStore(services: Services): Promise<boolean> {
  if (!services.vault.hasKeys || groupCommit(services).hasFailedWithin(DOUBT_FOR_MS)) return false;
  const answered = services.hotSql.transaction(probe).then(
    () => true,
    // A server that allows no temporary files can store events all the same.
    (error: { code?: string }) => error.code === OVER_CONFIGURED_LIMIT,
  );
  return Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
}
