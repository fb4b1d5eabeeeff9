import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { SECOND } from "@/lib/base/clock";
import type { Logger } from "@/lib/base/config/logger";
import { PrismaClient, type Prisma } from "./generated/client";

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

export function openPool(log: Logger, config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({ connectionTimeoutMillis: 5 * SECOND, keepAlive: true, ...config });
  pool.on("error", (err) => log.warn({ err }, "An idle database connection was lost"));
  // A connection that breaks between two statements fails the next one. Unheard, it would end the process.
  pool.on("connect", (client) => client.on("error", () => undefined));
  return pool;
}

export function openDatabase(databaseUrl: string, log: Logger): Database {
  const pool = openPool(log, {
    connectionString: databaseUrl,
    max: 8,
    options: "-c TimeZone=UTC -c jit=off",
    idle_in_transaction_session_timeout: 30 * SECOND,
  });
  return new PrismaClient({
    adapter: new PrismaPg(pool, { disposeExternalPool: true }),
    transactionOptions: { maxWait: 15 * SECOND, timeout: 120 * SECOND },
  });
}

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
