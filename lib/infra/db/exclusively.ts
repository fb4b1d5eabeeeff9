import type { Database, Transaction } from "./database";

/** Runs `work` in a transaction, unless another process is at work under the same name. */
export function exclusively<Result>(
  db: Database,
  name: string,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result | undefined> {
  return db.$transaction(async (transaction) => {
    const [lock] = await transaction.$queryRaw<{ taken: boolean }[]>`
      SELECT pg_try_advisory_xact_lock(hashtextextended(${name}, 0)) AS taken`;
    return lock?.taken ? work(transaction) : undefined;
  });
}
