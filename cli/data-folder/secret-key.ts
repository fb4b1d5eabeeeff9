import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StartupError } from "@/lib/base/errors";
import { openDataFolder, syncFolder } from "./folder";

const KEY_BYTES = 32;

export function keyFileIn(dataDir: string): string {
  return join(dataDir, "secret.key");
}

function readKey(file: string): string {
  const key = readFileSync(file, "utf8").trim();
  if (key.length >= KEY_BYTES) return key;
  throw new StartupError(`${file} is damaged: restore it from a backup, or set POSTERN_SECRET_KEY.`);
}

export function readKeyIn(dataDir: string): string | undefined {
  return existsSync(keyFileIn(dataDir)) ? readKey(keyFileIn(dataDir)) : undefined;
}

/** Leaves alone a key that is there, even one that another process has just made. */
export function saveKeyIn(dataDir: string, key: string): void {
  openDataFolder(dataDir);
  const file = keyFileIn(dataDir);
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
  syncFolder(dataDir);
}

/** The data folder's secret key, generated the first time. */
export function secretKeyIn(dataDir: string): string {
  if (!existsSync(keyFileIn(dataDir))) saveKeyIn(dataDir, randomBytes(KEY_BYTES).toString("base64url"));
  return readKey(keyFileIn(dataDir));
}
