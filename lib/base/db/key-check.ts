import type pg from "pg";
import { StartupError } from "@/lib/base/errors";
import { Vault } from "@/lib/base/vault";
import { hasTable } from "./connect";

/** Tells one secret key from another, and opens nothing. */
export function keyCheckOf(secretKey: string): string {
  return new Vault(secretKey).signingKeyFor("key check").toString("hex");
}

export function keyThatFits(keys: string[], keyCheck: string | null): string | undefined {
  return keys.find((key) => keyCheckOf(key) === keyCheck);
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
