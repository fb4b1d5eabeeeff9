import { randomBytes, randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { StartupError } from "@/lib/core/errors";
import { openDataFolder } from "./open-data-folder";

const KEY_BYTES = 32;

function generate(dataDir: string, file: string): void {
  openDataFolder(dataDir);
  const draft = `${file}.${randomUUID()}`;
  writeFileSync(draft, `${randomBytes(KEY_BYTES).toString("base64url")}\n`, { mode: 0o600, flush: true });
  try {
    // Unlike a rename, a link never replaces a key that another process has just made.
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
  const folder = openSync(dataDir, "r");
  fsyncSync(folder);
  closeSync(folder);
}

/** The data folder's secret key, generated the first time. */
export function secretKeyIn(dataDir: string): string {
  const file = join(dataDir, "secret.key");
  if (!existsSync(file)) generate(dataDir, file);
  const key = readFileSync(file, "utf8").trim();
  if (key.length < KEY_BYTES) {
    throw new StartupError(`${file} is damaged: restore it from a backup, or set POSTERN_SECRET_KEY.`);
  }
  return key;
}
