import { generatedKeyIn, promoteNextKey } from "@/cli/data-folder/secret-key";
import { requireDatabase, withDatabase } from "@/cli/postgres/open-database";
import { counted, print, type Output } from "@/cli/system/print";
import { withProgress } from "@/cli/system/progress";
import { keyFileIn, nextKeyFileIn } from "@/lib/base/config/secret-keys";
import { readSettings, type Settings } from "@/lib/base/config/settings";
import type { Resealed } from "@/lib/data/secret-key/reseal";
import { rotateKey, type KeyChange } from "@/lib/data/secret-key/rotate-key";

/** The new key is POSTERN_SECRET_KEY where that is set. Otherwise one is generated into the data folder. */
export async function changeKey(
  databaseUrl: string,
  settings: Settings,
  onProgress: KeyChange["onProgress"],
): Promise<Resealed & { oldKeyFile: string | null }> {
  const { secretKey, dataDir } = settings;
  let oldKeyFile: string | null = null;
  const resealed = await rotateKey(databaseUrl, settings, {
    prepare: () => secretKey ?? generatedKeyIn(nextKeyFileIn(dataDir)),
    finish() {
      if (!secretKey) oldKeyFile = promoteNextKey(dataDir);
    },
    onProgress,
  });
  return { ...resealed, oldKeyFile };
}

export async function rotateKeyCommand(options: Output): Promise<void> {
  const settings = readSettings(process.env);
  requireDatabase(settings);
  const { changed, unreadable, oldKeyFile } = await withDatabase(settings, (url) =>
    withProgress((onProgress) => changeKey(url, settings, onProgress)),
  );
  const keyFile = settings.secretKey ? null : keyFileIn(settings.dataDir);
  const lines = [
    `The secret key is changed, and ${counted(changed, "secret was", "secrets were")} encrypted anew. Everyone must sign in again.`,
    unreadable > 0 && `${counted(unreadable, "value")} could be opened by no key, and stayed as before.`,
    keyFile
      ? `The new key is in ${keyFile}: keep a copy.`
      : "Remove POSTERN_PREVIOUS_SECRET_KEY from every machine's settings.",
    `Make a new backup. Earlier ones need the old key${oldKeyFile ? `, which is now in ${oldKeyFile}` : ""}.`,
  ];
  const result = { secrets: changed, unreadable, key_file: keyFile, old_key_file: oldKeyFile };
  print(options, result, lines.filter(Boolean).join("\n"));
}
