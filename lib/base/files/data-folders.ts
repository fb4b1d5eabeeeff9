import { randomUUID } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { SECOND } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";

// Machines are told apart by their data folders rather than by name, since containers that share a volume share files.

export const NOTE_FOLDER_EVERY_MS = 20 * SECOND;
const IN_USE_FOR_SECONDS = 45;

const idFileIn = (dataDir: string): string => join(dataDir, "folder.id");

/** Undefined for a folder in which Postern has not run. */
export async function folderIdIn(dataDir: string): Promise<string | undefined> {
  const text = await readFile(idFileIn(dataDir), "utf8").catch(() => "");
  return /^[0-9a-f-]{36}$/m.exec(text)?.[0];
}

async function giveId(dataDir: string): Promise<string | undefined> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  // Two processes may start at once. Both append, and the first line counts.
  await writeFile(idFileIn(dataDir), `${randomUUID()}\n`, { flag: "a" });
  return folderIdIn(dataDir);
}

/** Records that a process runs in this data folder. One that cannot be written holds no files, and needs no record. */
export async function noteDataFolder({ db, config: { dataDir, bucket } }: Services): Promise<void> {
  if (bucket) return;
  const id = (await folderIdIn(dataDir)) ?? (await giveId(dataDir).catch(() => undefined));
  if (!id) return;
  await db.$executeRaw`
    WITH forgotten AS (DELETE FROM data_folders WHERE seen_at < now() - interval '1 day' AND id <> ${id}::uuid)
    INSERT INTO data_folders (id, seen_at) VALUES (${id}::uuid, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()`;
}

/** The ids of the data folders in which a process without a bucket runs. */
export async function foldersInUse(db: SqlRunner): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM data_folders WHERE seen_at > now() - make_interval(secs => ${IN_USE_FOR_SECONDS})`;
  return rows.map(({ id }) => id);
}
