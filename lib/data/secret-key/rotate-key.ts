import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { heldKeys } from "@/lib/base/config/secret-keys";
import type { Settings } from "@/lib/base/config/settings";
import { withConnection } from "@/lib/base/db/connect";
import { keyCheckOf, wrongKey } from "@/lib/base/db/key-check";
import { migrationState } from "@/lib/base/db/migrations";
import { StartupError } from "@/lib/base/errors";
import { HOLDER_ALIVE_SECONDS } from "@/lib/base/keys/follow-keys";
import { openKeyring, sealKeyring, type StoredKeys } from "@/lib/base/keys/keyring";
import type { Keyring } from "@/lib/base/vault";
import { resealAll, type Resealed } from "./reseal";

// Every process is first given the new key beside the old. One transaction then makes it the database's, and from
// there on it alone opens everything, since the old key is kept under it. What is left is to encrypt the secrets anew.

const LOOK_EVERY_MS = 100;

/** Its functions are called while no other change of key can run. */
export interface KeyChange {
  /** Gives the new key, once it is where the processes look for it. It gives the same one again after a kill. */
  prepare(): string;
  /** Called once the old key opens nothing. */
  finish(): void;
  onProgress(step: string, share: number): void;
}

interface Holder {
  id: string;
  name: string;
  keyChecks: string[];
  sealingCheck: string | null;
  reports: number;
}

async function readHolders(client: pg.Client): Promise<Holder[]> {
  const { rows } = await client.query<Holder>(
    `SELECT id, name, key_checks AS "keyChecks", sealing_check AS "sealingCheck", reports FROM key_holders
     WHERE seen_at > now() - make_interval(secs => $1) ORDER BY name`,
    [HOLDER_ALIVE_SECONDS],
  );
  return rows;
}

/** Waits until every running process is ready, and gives the names of those that will not become so. */
async function awaitHolders(client: pg.Client, isReady: (holder: Holder) => boolean): Promise<string[]> {
  const firstReports = new Map<string, number>();
  for (; ; await sleep(LOOK_EVERY_MS)) {
    const behind = (await readHolders(client)).filter((holder) => !isReady(holder));
    for (const { id, reports } of behind) if (!firstReports.has(id)) firstReports.set(id, reports);
    // One report may have been on its way already, so it is the second that counts.
    if (behind.every(({ id, reports }) => reports >= (firstReports.get(id) ?? 0) + 2))
      return behind.map(({ name }) => name);
  }
}

async function readKeyring(
  client: pg.Client,
  settings: Settings,
): Promise<{ ring: Keyring; isResealing: boolean }> {
  if ((await migrationState(client)).pending.length > 0)
    throw new StartupError("The database is not up to date: start this version of Postern on it first.");
  const { rows } = await client.query<StoredKeys & { isResealing: boolean }>(
    `SELECT key_check AS "keyCheck", sealed_former_keys AS "sealedFormerKeys", is_resealing AS "isResealing" FROM instance`,
  );
  if (!rows[0]) throw new StartupError("The database has no secret key yet: the first start settles it.");
  const ring = openKeyring(rows[0], heldKeys(settings));
  if (ring) return { ring, isResealing: rows[0].isResealing };
  if (!settings.secretKey) throw wrongKey(settings.dataDir);
  throw new StartupError(
    "No key here is the database's: set POSTERN_PREVIOUS_SECRET_KEY to the key that is in use.",
  );
}

async function switchTo(client: pg.Client, newKey: string, { current, former }: Keyring): Promise<Keyring> {
  if (former.includes(newKey))
    throw new StartupError("The new key is one that this database has had before: choose another.");
  const lacking = await awaitHolders(client, ({ keyChecks }) => keyChecks.includes(keyCheckOf(newKey)));
  if (lacking.length > 0) {
    throw new StartupError(
      `Nothing was changed, because the new key is not known to ${lacking.join(", ")}: restart each with the new key as POSTERN_SECRET_KEY and the old one as POSTERN_PREVIOUS_SECRET_KEY, and run this with the same settings.`,
    );
  }
  const ring = { current: newKey, former: [...former, current], upcoming: [] };
  const { keyCheck, sealedFormerKeys } = sealKeyring(ring);
  // The old key can forge a cookie for any login, and an open stream would outlive its cookie.
  await client.query(
    `WITH ended AS (DELETE FROM logins) UPDATE instance SET key_check = $1, sealed_former_keys = $2, is_resealing = TRUE`,
    [keyCheck, sealedFormerKeys],
  );
  return ring;
}

/** Changes the secret key, whether or not Postern is running. After a kill, the same call carries on. */
export function rotateKey(databaseUrl: string, settings: Settings, change: KeyChange): Promise<Resealed> {
  return withConnection(databaseUrl, "given a new key", async (client) => {
    const lock = await client.query("SELECT WHERE pg_try_advisory_lock(hashtextextended('rotate-key', 0))");
    if (lock.rowCount === 0) throw new StartupError("Another change of key is running: wait for it to end.");
    const { ring: before, isResealing } = await readKeyring(client, settings);
    const newKey = change.prepare();
    const isSwitched = newKey === before.current;
    if (isSwitched && !isResealing && !heldKeys(settings).some((key) => before.former.includes(key))) {
      throw new StartupError(
        "There is no new key to change to: set POSTERN_SECRET_KEY to a new one, and POSTERN_PREVIOUS_SECRET_KEY to the one in use.",
      );
    }

    change.onProgress("Changing the key in every process", 0);
    const ring = isSwitched ? before : await switchTo(client, newKey, before);
    change.onProgress("Changing the key in every process", 0.5);
    // One that lacks the key has stopped sealing, and says so in its log and at /readyz.
    const check = keyCheckOf(newKey);
    await awaitHolders(client, ({ sealingCheck }) => sealingCheck === check || sealingCheck === null);
    change.onProgress("Changing the key in every process", 1);

    const resealed = await resealAll(client, ring, (share) =>
      change.onProgress("Encrypting the secrets anew", share),
    );
    await client.query("UPDATE instance SET is_resealing = FALSE");
    change.finish();
    return resealed;
  });
}
