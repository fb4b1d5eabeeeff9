import { randomUUID } from "node:crypto";
import { existsSync, linkSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { generateKey, keyFileIn, nextKeyFileIn, readKeyFile } from "@/lib/base/config/secret-keys";
import { keyCheckOf } from "@/lib/base/db/key-check";
import { openDataFolder, syncFolder } from "./folder";

/** Leaves alone a key that is there, even one that another process has just made. */
export function saveKey(file: string, key: string): void {
  openDataFolder(dirname(file));
  const draft = `${file}.${randomUUID()}`;
  writeFileSync(draft, `${key}\n`, { mode: 0o600, flush: true });
  try {
    // Unlike a rename, a link never replaces a file.
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
  syncFolder(dirname(file));
}

/** The key in this file, generated the first time. */
export function generatedKeyIn(file: string): string {
  if (!existsSync(file)) saveKey(file, generateKey());
  return readKeyFile(file) as string;
}

/** Makes the next key the data folder's own. Gives the file that keeps the old one, for the backups that lack it. */
export function promoteNextKey(dataDir: string): string | null {
  const old = readKeyFile(keyFileIn(dataDir));
  const oldFile = old ? `${keyFileIn(dataDir)}.old-${keyCheckOf(old).slice(0, 8)}` : null;
  if (old && oldFile) saveKey(oldFile, old);
  renameSync(nextKeyFileIn(dataDir), keyFileIn(dataDir));
  syncFolder(dataDir);
  return oldFile;
}
