import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import type { Statement } from "@/lib/base/db/hot-sql";
import type { Services } from "@/lib/base/process/services";

const PATIENCE_MS = 2 * SECOND;

/** It writes nothing, but fails on a database that is down, read-only or not migrated. */
const probe: Statement<[], never> = {
  name: "probe-log",
  text: "UPDATE log_heads SET last_seq = last_seq WHERE FALSE",
};

/** The queue is not asked, since Meta never waits for it. */
export function canStore({ hotSql }: Services): Promise<boolean> {
  const answered = hotSql.run(probe).then(
    () => true,
    () => false,
  );
  return Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
}
