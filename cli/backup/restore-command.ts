import { statSync } from "node:fs";
import { resolve } from "node:path";
import { saveKey } from "@/cli/data-folder/secret-key";
import { withDatabase } from "@/cli/postgres/open-database";
import { print, type Output } from "@/cli/system/print";
import { withProgress } from "@/cli/system/progress";
import { heldKeys, keyFileIn } from "@/lib/base/config/secret-keys";
import { readSettings, type Settings } from "@/lib/base/config/settings";
import { keyThatFits } from "@/lib/base/db/key-check";
import { StartupError } from "@/lib/base/errors";
import { openStore } from "@/lib/base/files/open-store";
import { decrypterFor, isEncrypted } from "@/lib/data/backup/encryption";
import type { BackupSummary } from "@/lib/data/backup/format";
import { checkBackup, restoreBackup } from "@/lib/data/backup/restore-backup";
import { backupFacts, describeContent, describeMedia } from "./describe-backup";

/** Refuses to restore what the next start could not open. Gives the backup's key if that start will need it. */
function keyToSave(backup: BackupSummary, settings: Settings): string | null {
  const { secretKey, dataDir } = settings;
  if (backup.key_check === null) return null;
  const present = heldKeys(settings);
  if (present.length === 0) {
    if (backup.secret_key) return backup.secret_key;
    throw new StartupError(
      "This backup does not hold the secret key: set POSTERN_SECRET_KEY to the key of the Postern that made it.",
    );
  }
  if (keyThatFits(present, backup.key_check)) return null;
  throw new StartupError(
    secretKey
      ? `POSTERN_SECRET_KEY is not this backup's key: ${backup.secret_key ? "unset it to use the key in the backup" : "set it to the key of the Postern that made it"}.`
      : `${keyFileIn(dataDir)} belongs to another Postern, and a restore overwrites nothing: choose an empty POSTERN_DATA_DIR.`,
  );
}

export async function restoreCommand(
  path: string,
  options: Output & { check?: boolean; identity?: string[] },
): Promise<void> {
  const settings = readSettings(process.env);
  const file = resolve(path);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new StartupError(`There is no file at ${file}: give a file that "postern backup" wrote.`);
  }
  const source = { path: file, decrypter: options.identity && decrypterFor(options.identity) };
  const backup = await withProgress((onProgress) => checkBackup({ ...source, onProgress }));
  const facts = backupFacts(file, backup, await isEncrypted(file));
  const content = `${describeContent(backup)}, as of ${backup.created_at}`;
  if (options.check)
    return print(options, facts, `The backup is whole. It holds ${content}.${describeMedia(backup)}`);

  const key = keyToSave(backup, settings);
  const store = backup.media.saved > 0 ? await openStore(settings) : undefined;
  await withDatabase(settings, (url) =>
    withProgress((onProgress) =>
      restoreBackup(
        url,
        { ...source, onProgress, store },
        backup,
        () => key && saveKey(keyFileIn(settings.dataDir), key),
      ),
    ),
  );
  const lines = [
    `Restored ${content}.${describeMedia(backup)}`,
    key && `The secret key is now in ${keyFileIn(settings.dataDir)}.`,
    'Deliveries carry on with "postern start". Stop the Postern that made the backup first, or both will send them.',
  ];
  print(options, facts, lines.filter(Boolean).join("\n"));
}
