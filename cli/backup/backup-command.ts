import { randomBytes } from "node:crypto";
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Writable } from "node:stream";
import { syncFolder } from "@/cli/data-folder/folder";
import { requireDatabase, withDatabase } from "@/cli/postgres/open-database";
import { print, type Output } from "@/cli/system/print";
import { withProgress } from "@/cli/system/progress";
import { heldKeys } from "@/lib/base/config/secret-keys";
import { readSettings } from "@/lib/base/config/settings";
import { keyThatFits } from "@/lib/base/db/key-check";
import { StartupError } from "@/lib/base/errors";
import { openStore } from "@/lib/base/files/open-store";
import { encrypterFor } from "@/lib/data/backup/encryption";
import { writeBackup } from "@/lib/data/backup/write-backup";
import { backupFacts, describeContent, describeMedia } from "./describe-backup";

const WITH_KEY =
  "It holds the secret key, so whoever has the file can read every message and secret: keep it private.";
const WITHOUT_KEY =
  "It holds messages in the clear, but not the secret key. A restore needs that key as POSTERN_SECRET_KEY.";

interface BackupOptions extends Output {
  withoutKey?: boolean;
  withMedia?: boolean;
  encryptTo?: string[];
}

function describeSecrecy(isEncrypted: boolean, holdsKey: boolean): string {
  if (!isEncrypted) return holdsKey ? WITH_KEY : WITHOUT_KEY;
  const alsoNeeded = holdsKey ? "" : ", and the secret key as POSTERN_SECRET_KEY";
  return `It is encrypted. A restore needs a recipient's private key as --identity${alsoNeeded}.`;
}

function chooseFile(path: string, extension: string): string {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  const isFolder = path.endsWith("/") || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(isFolder ? join(path, `postern-${time}.${extension}`) : path);
  if (existsSync(file)) throw new StartupError(`${file} exists already: choose another name.`);
  return file;
}

/** The file gets its name only when it is whole and on disk. */
async function writeWhole<Result>(file: string, write: (to: Writable) => Promise<Result>): Promise<Result> {
  const draft = `${file}.${randomBytes(3).toString("hex")}.part`;
  const handle = await open(draft, "wx", 0o600).catch(({ code }: NodeJS.ErrnoException) => {
    throw new StartupError(`Cannot write to ${dirname(file)} (${code}): choose a folder of this user's.`);
  });
  process.once("exit", () => rmSync(draft, { force: true }));
  const result = await write(handle.createWriteStream({ flush: true }));
  renameSync(draft, file);
  syncFolder(dirname(file));
  return result;
}

export async function backupCommand(path: string, options: BackupOptions): Promise<void> {
  const settings = readSettings(process.env);
  requireDatabase(settings);
  const encrypter = options.encryptTo && encrypterFor(options.encryptTo);
  const isEncrypted = encrypter !== undefined;
  const file = chooseFile(path, isEncrypted ? "backup.age" : "backup");
  // A generated key exists nowhere else, so it goes along. A key from the environment is kept by whoever set it.
  const keyToInclude = (check: string | null): string | null =>
    options.withoutKey || settings.secretKey ? null : (keyThatFits(heldKeys(settings), check) ?? null);

  const store = options.withMedia ? await openStore(settings) : undefined;
  const backup = await withDatabase(settings, (url) =>
    withProgress((onProgress) =>
      writeWhole(file, (to) => writeBackup(url, keyToInclude, to, { encrypter, onProgress, store })),
    ),
  );
  print(
    options,
    { ...backupFacts(file, backup, isEncrypted), bytes: statSync(file).size },
    `Saved ${describeContent(backup)} to ${file}.${describeMedia(backup)}\n${describeSecrecy(isEncrypted, backup.secret_key !== null)}`,
  );
}
