import pg from "pg";
import { administer } from "@/e2e/support/database";
import type { Product } from "@/e2e/support/product";
import type { Workspace } from "./workspace";

/** Has PostgreSQL refuse to write a workspace's rows that meet `condition`. Gives a function that ends that. */
export async function refuseRows(
  { databaseUrl }: Product,
  { id }: Workspace,
  table: string,
  condition = "TRUE",
): Promise<() => Promise<void>> {
  const name = `"refuse ${id}"`;
  await administer(
    `ALTER TABLE ${table} ADD CONSTRAINT ${name} CHECK (NOT (workspace_id = '${id}' AND ${condition})) NOT VALID`,
    databaseUrl,
  );
  return async () => void (await administer(`ALTER TABLE ${table} DROP CONSTRAINT ${name}`, databaseUrl));
}

/** Keeps the workers off a workspace's rows while `action` runs. They skip what is locked, but it can still be updated. */
export async function whileHeld(
  { databaseUrl }: Product,
  { id }: Workspace,
  table: "cursors" | "tasks",
  action: () => Promise<void>,
): Promise<void> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    await client.query(`BEGIN; SELECT FROM ${table} WHERE workspace_id = '${id}' FOR KEY SHARE`);
    await action();
  } finally {
    await client.end();
  }
}
