import { administer } from "@/e2e/support/database";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const CLOCK_SCHEMA = "shifted_clock";

const SQL_CLOCKS = {
  now: "STABLE",
  transaction_timestamp: "STABLE",
  statement_timestamp: "STABLE",
  clock_timestamp: "VOLATILE",
};

/**
 * Moves the time that SQL sees, so that it agrees with the product's. PostgreSQL searches
 * pg_catalog first only while the path does not name it. The keyword CURRENT_TIMESTAMP cannot be moved this way.
 */
export async function shiftDatabaseClock(databaseUrl: string, offsetMs: number) {
  const functions = Object.entries(SQL_CLOCKS).map(
    ([name, volatility]) => `
      CREATE OR REPLACE FUNCTION ${CLOCK_SCHEMA}.${name}() RETURNS timestamptz LANGUAGE sql ${volatility}
      RETURN pg_catalog.${name}() + make_interval(secs => ${offsetMs / 1000});`,
  );
  const database = new URL(databaseUrl).pathname.slice(1);
  await administer(
    `CREATE SCHEMA IF NOT EXISTS ${CLOCK_SCHEMA}; ${functions.join("")}
     ALTER DATABASE ${database} SET search_path = public, ${CLOCK_SCHEMA}, pg_catalog`,
    databaseUrl,
  );
}
