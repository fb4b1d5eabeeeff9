import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { SECOND } from "@/lib/base/clock";
import type { Logger } from "@/lib/base/config/logger";
import { PrismaClient, type Prisma } from "./generated/client";
import { openPool } from "./session";

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

/** Prisma writes a schema before each table's name, and would take `public` whatever the search path says. */
class AdapterInCurrentSchema extends PrismaPg {
  constructor(private readonly sessions: pg.Pool) {
    super(sessions);
  }

  override async connect(): ReturnType<PrismaPg["connect"]> {
    const { rows } = await this.sessions.query<{ schema: string }>("SELECT current_schema() AS schema");
    return new PrismaPg(this.sessions, { schema: rows[0]?.schema, disposeExternalPool: true }).connect();
  }
}

export function openDatabase(databaseUrl: string, log: Logger): Database {
  const pool = openPool(log, {
    connectionString: databaseUrl,
    max: 8,
    settings: { idle_in_transaction_session_timeout: 30 * SECOND },
  });
  return new PrismaClient({
    adapter: new AdapterInCurrentSchema(pool),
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
