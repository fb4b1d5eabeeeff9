import { randomBytes } from "node:crypto";
import pg from "pg";

export const TEMPLATE = "postern_template";

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

function serverUrl() {
  const url = process.env.TEST_POSTGRES_URL;
  if (!url) throw new Error("No test PostgreSQL is running: run this through Vitest or Playwright.");
  return url;
}

/** Runs one statement on a connection of its own. */
export async function administer(statement: string, url = serverUrl()) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

/** A database of one's own on the run's PostgreSQL, with every migration applied unless `migrated` is false. */
export async function createTestDatabase({ migrated = true } = {}): Promise<TestDatabase> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await administer(`CREATE DATABASE ${name} TEMPLATE ${migrated ? TEMPLATE : "template0"}`);
  const url = new URL(serverUrl());
  url.pathname = name;
  return {
    url: url.href,
    async drop() {
      await administer(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
    },
  };
}
