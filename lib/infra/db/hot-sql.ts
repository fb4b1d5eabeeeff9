import type pg from "pg";
import { SECOND } from "@/lib/core/clock";
import type { Logger } from "../logger";
import { openPool, type Transaction } from "./database";

/** A prepared statement, with the types of its parameters and rows. `bigint` columns arrive as strings. */
export interface Statement<Parameters extends unknown[], Row> {
  name: string;
  text: string;
  types?: { parameters: Parameters; row: Row };
}

export interface SqlRunner {
  run<Parameters extends unknown[], Row>(
    statement: Statement<Parameters, Row>,
    ...parameters: NoInfer<Parameters>
  ): Promise<Row[]>;
}

// These tables grow by thousands of rows a second, far ahead of their statistics. A plan made for a small
// table would go on scanning it, so plans are not kept and may only walk indexes. For the same reason a
// statement writes `IS NOT DISTINCT FROM` for a condition that must hold but must not choose the index.
const SESSION_OPTIONS = [
  "TimeZone=UTC",
  "jit=off",
  "enable_seqscan=off",
  "enable_bitmapscan=off",
  "plan_cache_mode=force_custom_plan",
];

function runnerOn(connection: pg.Pool | pg.PoolClient): SqlRunner {
  return {
    run: async ({ name, text }, ...values) =>
      (await connection.query({ name, text, values: values as unknown[] })).rows,
  };
}

/** Runs statements inside a Prisma transaction. There, `bigint` columns arrive as bigints. */
export function sqlOn(transaction: Transaction): SqlRunner {
  return { run: ({ text }, ...values) => transaction.$queryRawUnsafe(text, ...values) };
}

/** Connections for the statements that run per batch of events, which a slow API query can never use up. */
export class HotSql implements SqlRunner {
  private readonly pool: pg.Pool;
  readonly run: SqlRunner["run"];

  constructor(databaseUrl: string, log: Logger) {
    this.pool = openPool(log, {
      connectionString: databaseUrl,
      max: 8,
      options: SESSION_OPTIONS.map((option) => `-c ${option}`).join(" "),
      statement_timeout: 20 * SECOND,
      query_timeout: 25 * SECOND,
      // A frozen process must not keep a workspace's log locked.
      idle_in_transaction_session_timeout: 5 * SECOND,
    });
    this.run = runnerOn(this.pool).run;
  }

  async transaction<Result>(work: (sql: SqlRunner) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    try {
      await client.query("BEGIN");
      const result = await work(runnerOn(client));
      await client.query("COMMIT");
      client.release();
      return result;
    } catch (error) {
      // Closing the connection rolls back, and works on a broken one too.
      client.release(true);
      throw error;
    }
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
