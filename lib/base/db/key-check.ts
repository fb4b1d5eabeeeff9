import type pg from "pg";
import type { Config } from "@/lib/base/config/config";
import { StartupError } from "@/lib/base/errors";
import { Vault } from "@/lib/base/vault";
import { hasTable, withConnection } from "./connect";

/** Tells one secret key from another, and opens nothing. */
export function keyCheckOf(secretKey: string): string {
  return new Vault(secretKey).keyFor("key check").toString("hex");
}

/** Null until Postern has first started on this database. */
export async function storedKeyCheck(client: pg.Client): Promise<string | null> {
  if (!(await hasTable(client, "instance"))) return null;
  const { rows } = await client.query<{ key_check: string }>("SELECT key_check FROM instance");
  return rows[0]?.key_check ?? null;
}

export function wrongKey(dataDir: string): StartupError {
  return new StartupError(
    `The secret key is not the one that this database's secrets are encrypted with: set POSTERN_SECRET_KEY to that key, or unset it and put the original secret.key into ${dataDir}.`,
  );
}

/** The first start leaves its key's check in the database, and every later one must match it. */
export function requireSameKey({ databaseUrl, secretKey, dataDir }: Config): Promise<void> {
  return withConnection(databaseUrl, "read", async (client) => {
    const check = keyCheckOf(secretKey);
    await client.query("INSERT INTO instance (key_check) VALUES ($1) ON CONFLICT DO NOTHING", [check]);
    if ((await storedKeyCheck(client)) !== check) throw wrongKey(dataDir);
  });
}
