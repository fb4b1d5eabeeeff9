import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { StartupError } from "@/lib/base/errors";
import type { Settings } from "./settings";

const KEY_BYTES = 32;

export function generateKey(): string {
  return randomBytes(KEY_BYTES).toString("base64url");
}

export function keyFileIn(dataDir: string): string {
  return join(dataDir, "secret.key");
}

/** It exists only during a change of key, at whose end it takes the other's place. */
export function nextKeyFileIn(dataDir: string): string {
  return join(dataDir, "secret.key.next");
}

export function readKeyFile(file: string): string | undefined {
  try {
    const key = readFileSync(file, "utf8").trim();
    if (key.length >= KEY_BYTES) return key;
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
  throw new StartupError(`${file} is damaged: restore it from a backup, or set POSTERN_SECRET_KEY.`);
}

/** The keys of the settings, or else of the data folder. There are two during a change of key, and the database says which counts. */
export function heldKeys({ secretKey, previousSecretKey, dataDir }: Settings): string[] {
  if (secretKey) return previousSecretKey ? [secretKey, previousSecretKey] : [secretKey];
  // First, or it would be missed if it were renamed between the two reads.
  const next = readKeyFile(nextKeyFileIn(dataDir));
  return [readKeyFile(keyFileIn(dataDir)), next].filter((key) => key !== undefined);
}
