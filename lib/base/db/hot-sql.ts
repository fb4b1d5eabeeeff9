import type pg from "pg";
import { MINUTE, SECOND } from "@/lib/base/clock";
import type { Logger } from "@/lib/base/config/logger";
import { openPool, type Transaction } from "./database";
import { ROW_TYPES } from "./row-types";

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
// table would go on scanning it, so plans may only walk indexes and are not kept long. For the same reason a
// statement writes `IS NOT DISTINCT FROM` for a condition that must hold but must not choose the index.
const SESSION_OPTIONS = [
  "TimeZone=UTC",
  "DateStyle=ISO",
  "jit=off",
  "enable_seqscan=off",
  "enable_bitmapscan=off",
  "plan_cache_mode=force_generic_plan",
];
const KEEP_PLANS_MS = SECOND;

/** Statements that are run in one tick travel together, behind `opening`, and fail if that did. */
function runnerOn(client: pg.PoolClient, opening: string[]): SqlRunner {
  const { stream } = (client as unknown as pg.Client).connection;
  let opened: Promise<unknown> | undefined;
  return {
    async run({ name, text }, ...values) {
      stream.cork();
      process.nextTick(() => stream.uncork());
      opened ??= opening.length > 0 ? client.query(opening.join(";")) : Promise.resolve();
      const [, { rows }] = await Promise.all([
        opened,
        client.query({ name, text, values: values as unknown[] }),
      ]);
      return rows;
    },
  };
}

/** Runs statements inside a Prisma transaction. There, `bigint` columns arrive as bigints. */
export function sqlOn(transaction: Transaction): SqlRunner {
  return { run: ({ text }, ...values) => transaction.$queryRawUnsafe(text, ...values) };
}

/** Connections for the statements that run per batch of events, which a slow API query can never use up. */
export class HotSql implements SqlRunner {
  private readonly pool: pg.Pool;
  private readonly plannedAt = new WeakMap<pg.PoolClient, number>();

  constructor(databaseUrl: string, log: Logger) {
    this.pool = openPool(log, {
      connectionString: databaseUrl,
      max: 8,
      pipeline: true,
      types: ROW_TYPES,
      // A new connection takes far longer than a commit, and a quiet source should not pay that for each event.
      idleTimeoutMillis: 5 * MINUTE,
      options: SESSION_OPTIONS.map((option) => `-c ${option}`).join(" "),
      statement_timeout: 20 * SECOND,
      query_timeout: 25 * SECOND,
      // A frozen process must not keep a workspace's log locked.
      idle_in_transaction_session_timeout: 5 * SECOND,
    });
  }

  readonly run: SqlRunner["run"] = (statement, ...parameters) =>
    this.withClient((client, upkeep) => runnerOn(client, upkeep).run(statement, ...parameters));

  transaction<Result>(work: (sql: SqlRunner) => Promise<Result>): Promise<Result> {
    return this.withClient(async (client, upkeep) => {
      const result = await work(runnerOn(client, [...upkeep, "BEGIN"]));
      // After a failure that the work has swallowed, COMMIT rolls back without an error.
      if ((await client.query("COMMIT")).command !== "COMMIT")
        throw new Error("The transaction was rolled back.");
      return result;
    });
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  private async withClient<Result>(
    work: (client: pg.PoolClient, upkeep: string[]) => Promise<Result>,
  ): Promise<Result> {
    const client = await this.pool.connect();
    const now = performance.now();
    const plansAreOld = now - (this.plannedAt.get(client) ?? -Infinity) > KEEP_PLANS_MS;
    if (plansAreOld) this.plannedAt.set(client, now);
    try {
      const result = await work(client, plansAreOld ? ["DISCARD PLANS"] : []);
      client.release();
      return result;
    } catch (error) {
      // Closing the connection rolls back, and works on a broken one too.
      client.release(true);
      throw error;
    }
  }
}
