import type { Config } from "@/lib/base/config/config";
import { generateKey, heldKeys } from "@/lib/base/config/secret-keys";
import { withConnection } from "@/lib/base/db/connect";
import { keyCheckOf, keyThatFits, storedKeyCheck, wrongKey } from "@/lib/base/db/key-check";
import { Vault, type Keyring } from "@/lib/base/vault";

/** What the database says of its secret key. */
export interface StoredKeys {
  keyCheck: string;
  sealedFormerKeys: string | null;
}

/** Undefined unless one of the `held` keys is the database's. */
export function openKeyring(stored: StoredKeys, held: string[]): Keyring | undefined {
  const current = keyThatFits(held, stored.keyCheck);
  if (current === undefined) return undefined;
  const former = JSON.parse(
    stored.sealedFormerKeys ? new Vault(current).open(stored.sealedFormerKeys) : "[]",
  ) as string[];
  return { current, former, upcoming: held.filter((key) => key !== current && !former.includes(key)) };
}

export function sealKeyring({ current, former }: Pick<Keyring, "current" | "former">): StoredKeys {
  return { keyCheck: keyCheckOf(current), sealedFormerKeys: new Vault(current).seal(JSON.stringify(former)) };
}

/** The first start leaves its key's check in the database, and every later one must match it. */
export function requireSameKey(config: Config): Promise<void> {
  return withConnection(config.databaseUrl, "read", async (client) => {
    const [current] = heldKeys(config) as [string];
    // The oldest key makes the lasting hashes. A random one in that place owes nothing to a secret key that may leak.
    const { keyCheck, sealedFormerKeys } = sealKeyring({ current, former: [generateKey()] });
    await client.query(
      "INSERT INTO instance (key_check, sealed_former_keys) VALUES ($1, $2) ON CONFLICT DO NOTHING",
      [keyCheck, sealedFormerKeys],
    );
    const stored = await storedKeyCheck(client);
    if (!keyThatFits(heldKeys(config), stored)) throw wrongKey(config.dataDir);
  });
}
