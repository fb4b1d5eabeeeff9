import { counted } from "@/cli/system/print";
import { SECOND } from "@/lib/base/clock";
import { createLogger } from "@/lib/base/config/logger";
import { heldKeys, keyFileIn } from "@/lib/base/config/secret-keys";
import type { Settings } from "@/lib/base/config/settings";
import { openDatabase } from "@/lib/base/db/database";
import type { DatabaseFacts } from "@/lib/base/db/examine";
import { keyThatFits, wrongKey } from "@/lib/base/db/key-check";
import { SIGNATURE_TOLERANCE_SECONDS } from "@/lib/base/signing/timestamped-signature";
import { workerPresence } from "@/lib/monitoring/alerts/heartbeat";
import { failed, failedWith, ok, warning, type Finding } from "./finding";
import { readArchiveFacts, type ArchiveFacts } from "./media-check";

export interface Activity {
  workers: number;
  newestEventAt: Date | null;
  archive: ArchiveFacts;
}

export async function readActivity(databaseUrl: string): Promise<Activity> {
  const db = openDatabase(databaseUrl, createLogger("silent"));
  try {
    const { _max: newest } = await db.logHead.aggregate({ _max: { lastEventAt: true } });
    return {
      workers: (await workerPresence(db)).alive,
      newestEventAt: newest.lastEventAt,
      archive: await readArchiveFacts(db),
    };
  } finally {
    await db.$disconnect();
  }
}

export function checkDatabase(facts: DatabaseFacts, { databaseUrl, dataDir }: Settings): Finding {
  const server = `PostgreSQL ${facts.version} ${databaseUrl ? "at DATABASE_URL" : `in ${dataDir}`}`;
  if (facts.isReadOnly) {
    return failed(`${server} is read-only.`, "Point DATABASE_URL to the primary server, not to a standby.");
  }
  if (facts.pendingMigrations > 0) {
    return warning(
      `${server} has ${counted(facts.pendingMigrations, "migration")} to come.`,
      'Run "postern migrate", or start Postern.',
    );
  }
  if (!facts.flushesCommits) {
    return warning(
      `${server} confirms commits before they are on disk, so a power cut can lose events.`,
      "Turn on its settings fsync and synchronous_commit.",
    );
  }
  return ok(`${server} is up to date.`);
}

const HARMLESS_MS = 5 * SECOND;
const CLOCK_REMEDY =
  'Turn on time synchronisation on every machine, as with "timedatectl set-ntp true". Receivers refuse a signature whose time is 300 s off.';

/** No time server is asked: Postern talks only to the addresses that it was given. */
export function checkClock(databaseAheadMs: number, newestEventAt: Date | null, now: Date): Finding {
  const eventAheadMs = Math.max(0, (newestEventAt ?? now).getTime() - now.getTime());
  const offMs = Math.max(Math.abs(databaseAheadMs), eventAheadMs);
  if (offMs <= HARMLESS_MS) return ok(`It is ${now.toISOString()}, which agrees with the database.`);
  const other = offMs === eventAheadMs ? "the newest event's time" : "the database's clock";
  const side = offMs === -databaseAheadMs ? "ahead of" : "behind";
  const message = `This machine's clock is ${Math.round(offMs / SECOND)} s ${side} ${other}.`;
  return (offMs > SIGNATURE_TOLERANCE_SECONDS * SECOND ? failed : warning)(message, CLOCK_REMEDY);
}

const KEY_REMEDY = "Set POSTERN_SECRET_KEY to the key that this database's secrets are encrypted with.";

export function checkKey(
  settings: Settings,
  { keyCheck, isResealing }: Pick<DatabaseFacts, "keyCheck" | "isResealing">,
): Finding {
  const { secretKey, dataDir } = settings;
  try {
    const held = heldKeys(settings);
    if (keyCheck === null) return ok("The database has no secrets yet. The first start settles the key.");
    if (held.length === 0) return failed(`There is no key here, and no ${keyFileIn(dataDir)}.`, KEY_REMEDY);
    const key = keyThatFits(held, keyCheck);
    if (key === undefined) throw wrongKey(dataDir);
    if (isResealing || (secretKey ? key !== secretKey : held.length > 1))
      return warning(
        "A change of key is unfinished, so the old key may still open secrets.",
        'Run "postern rotate-key".',
      );
    return ok(`${secretKey ? "POSTERN_SECRET_KEY" : keyFileIn(dataDir)} fits the database.`);
  } catch (error) {
    return failedWith(error, KEY_REMEDY);
  }
}
