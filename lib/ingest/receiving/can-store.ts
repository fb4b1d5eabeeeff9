import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";

const PATIENCE_MS = 2 * SECOND;

/** It writes nothing, but fails on a database that is down, read-only or not migrated. */
function probe(db: SqlRunner): Promise<unknown> {
  return db.$queryRaw`UPDATE log_heads SET last_seq = last_seq WHERE FALSE`;
}

/** The queue is not asked, since Meta never waits for it. */
export function canStore({ hotSql }: Services): Promise<boolean> {
  const answered = probe(hotSql).then(
    () => true,
    () => false,
  );
  return Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
}
