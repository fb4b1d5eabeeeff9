import pg from "pg";
import { MINUTE, SECOND } from "@/lib/base/clock";
import type { Logger } from "@/lib/base/config/logger";
import { openPool } from "./session";
import { sql, type Sql, type SqlRunner } from "./sql";

// These tables grow by thousands of rows a second, far ahead of their statistics. A plan made for a small
// table would go on scanning it, so plans may only walk indexes and are not kept long. For the same reason a
// statement writes `IS NOT DISTINCT FROM` for a condition that must hold but must not choose the index.
// The tests in e2e/plans hold each statement to this.
const PLANNING = { enable_seqscan: "off", enable_bitmapscan: "off", plan_cache_mode: "force_generic_plan" };
const KEEP_PLANS_MS = 4 * SECOND;

const { builtins, getTypeParser } = pg.types;

/** Rows arrive as Prisma gives them. For times, the driver's own parser takes several times as long as `Date`. */
const PARSERS = new Map<number, (text: string) => unknown>([
  [builtins.TIMESTAMPTZ, (text) => new Date(text)],
  [builtins.INT8, BigInt],
]);
const ROW_TYPES: pg.CustomTypesConfig = {
  getTypeParser: ((type, format) => PARSERS.get(type) ?? getTypeParser(type, format)) as typeof getTypeParser,
};

const namesByText = new Map<string, string>();

/** Each text is prepared once on a connection and kept, so a list must be sent as one array and never joined. */
function prepared({ text, values }: Sql): pg.QueryConfig {
  if (!namesByText.has(text)) namesByText.set(text, `hot-${namesByText.size}`);
  return { name: namesByText.get(text), text, values };
}

/** One use of a connection. Statements that are run in one tick travel together, behind `opening`. */
class Pipeline implements SqlRunner {
  /** Sent and not waited for. Whatever follows them fails with the first that failed. */
  private readonly ahead: Promise<unknown>[] = [];

  constructor(
    private readonly client: pg.PoolClient,
    private readonly opening: string[],
  ) {}

  async $queryRaw<Rows>(statement: Sql | TemplateStringsArray, ...values: unknown[]): Promise<Rows> {
    const whole = "raw" in statement ? sql(statement, ...values) : statement;
    return (await this.behindTheRest(prepared(whole))).rows as Rows;
  }

  sendAhead(statement: Sql): void {
    this.keep(this.send(prepared(statement)));
  }

  async commit(): Promise<void> {
    // After a failure that the work has swallowed, COMMIT rolls back without an error.
    if ((await this.behindTheRest({ text: "COMMIT" })).command !== "COMMIT")
      throw new Error("The transaction was rolled back.");
  }

  private async behindTheRest(query: pg.QueryConfig): Promise<pg.QueryResult> {
    const [result] = await Promise.all([this.send(query), ...this.ahead]);
    return result;
  }

  private send(query: pg.QueryConfig): Promise<pg.QueryResult> {
    const { stream } = (this.client as unknown as pg.Client).connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    if (this.opening.length > 0) this.keep(this.client.query(this.opening.splice(0).join(";")));
    return this.client.query(query);
  }

  private keep(sent: Promise<unknown>): void {
    // The work may throw before anything waits for it.
    sent.catch(() => undefined);
    this.ahead.push(sent);
  }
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
      query_timeout: 25 * SECOND,
      settings: {
        ...PLANNING,
        statement_timeout: 20 * SECOND,
        // A frozen process must not keep a workspace's log locked.
        idle_in_transaction_session_timeout: 5 * SECOND,
      },
    });
  }

  $queryRaw<Rows>(statement: Sql | TemplateStringsArray, ...values: unknown[]): Promise<Rows> {
    return this.withPipeline([], (pipeline) => pipeline.$queryRaw<Rows>(statement, ...values));
  }

  transaction<Result>(work: (db: SqlRunner) => Promise<Result>): Promise<Result> {
    return this.withPipeline(["BEGIN"], async (pipeline) => {
      const result = await work(pipeline);
      await pipeline.commit();
      return result;
    });
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  private async withPipeline<Result>(
    opening: string[],
    work: (pipeline: Pipeline) => Promise<Result>,
  ): Promise<Result> {
    const client = await this.pool.connect();
    const now = performance.now();
    const plansAreOld = now - (this.plannedAt.get(client) ?? -Infinity) > KEEP_PLANS_MS;
    if (plansAreOld) this.plannedAt.set(client, now);
    try {
      const result = await work(new Pipeline(client, plansAreOld ? ["DISCARD PLANS", ...opening] : opening));
      client.release();
      return result;
    } catch (error) {
      // Closing the connection rolls back, and works on a broken one too.
      client.release(true);
      throw error;
    }
  }
}
