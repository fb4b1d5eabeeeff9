import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { SECOND } from "@/lib/base/clock";
import type { Config } from "@/lib/base/config/config";
import type { Logger } from "@/lib/base/config/logger";
import { heldKeys } from "@/lib/base/config/secret-keys";
import type { Database } from "@/lib/base/db/database";
import { keyCheckOf, wrongKey } from "@/lib/base/db/key-check";
import { repeat, type Repeating } from "@/lib/base/repeat";
import type { Vault } from "@/lib/base/vault";
import { openKeyring } from "./keyring";

const LOOK_EVERY_MS = 2 * SECOND;
/** A process that has not reported for this long is taken for dead. */
export const HOLDER_ALIVE_SECONDS = 10;

interface Process {
  config: Config;
  db: Database;
  log: Logger;
  vault: Vault;
}

/**
 * Keeps the vault on the key that the database names, and says in `key_holders` which keys this process has, so that
 * a change of key needs no restart. It resolves after the first look. Until one succeeds, the vault refuses all work.
 */
export async function followKeys(
  { config, db, log, vault }: Process,
  everyMs = LOOK_EVERY_MS,
): Promise<Repeating> {
  const id = randomUUID();
  const name = `${process.title} (pid ${process.pid}) on ${hostname()}`;
  // A key stays held, whatever becomes of its file.
  const held = new Set<string>();
  const warn = (err: unknown): void => log.warn({ err }, "The secret key could not be checked");

  async function look(): Promise<void> {
    const stored = await db.instance.findFirstOrThrow();
    for (const key of heldKeys(config)) held.add(key);
    const ring = openKeyring(stored, [...held]);
    vault.use(ring);
    if (!ring)
      log.error({ err: wrongKey(config.dataDir) }, "The secret key was changed without this process");
    await db.$executeRaw`
      INSERT INTO key_holders AS holder (id, name, key_checks, sealing_check, seen_at)
      VALUES (${id}::uuid, ${name}, ${[...held].map(keyCheckOf)}::text[], ${ring ? stored.keyCheck : null}, now())
      ON CONFLICT (id) DO UPDATE SET key_checks = excluded.key_checks, sealing_check = excluded.sealing_check,
        seen_at = now(), reports = holder.reports + 1`;
  }

  vault.use(undefined);
  let looked = (): void => {};
  const firstLook = new Promise<void>((resolve) => (looked = resolve));
  const looking = repeat(everyMs, () => look().finally(looked), warn);
  await firstLook;
  return {
    async stop() {
      await looking.stop();
      // With the rows of those that were killed.
      await db.$executeRaw`DELETE FROM key_holders WHERE id = ${id}::uuid OR seen_at < now() - interval '1 hour'`.catch(
        warn,
      );
    },
  };
}
