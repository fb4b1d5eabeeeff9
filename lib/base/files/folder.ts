import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, rename, rm, statfs } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { FileStore } from "./file-store";

const GIB = 2 ** 30;

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

export function mediaFolderIn(dataDir: string): string {
  return join(dataDir, "media");
}

/** Files leave a twentieth of the disk to the database, but at least 1 GiB and at most 10. */
export async function hasRoom(folder: string): Promise<boolean> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { bavail, blocks, bsize } = await statfs(folder);
  return bavail * bsize > Math.min(Math.max((blocks * bsize) / 20, GIB), 10 * GIB);
}

export function folderStore(folder: string): FileStore {
  const drafts = join(folder, "drafts");

  /** Those that a crash left, and any that is being written, which can then not be given its name. */
  async function removeDrafts(key: string): Promise<void> {
    for (const name of (await readdir(drafts).catch(unlessMissing)) ?? [])
      if (name.startsWith(`${basename(key)}.`)) await rm(join(drafts, name), { force: true });
  }

  return {
    /** The file gets its name only when it is whole and on disk. */
    async put(key, chunks) {
      const [file, draft] = [join(folder, key), join(drafts, `${basename(key)}.${randomUUID()}`)];
      await removeDrafts(key);
      for (const path of [drafts, dirname(file)]) await mkdir(path, { recursive: true, mode: 0o700 });
      try {
        await pipeline(chunks, (await open(draft, "wx", 0o600)).createWriteStream({ flush: true }));
        await rename(draft, file);
      } finally {
        await rm(draft, { force: true });
      }
      const parent = await open(dirname(file));
      await parent.sync().finally(() => parent.close());
    },

    async get(key, span) {
      const handle = await open(join(folder, key)).catch(unlessMissing);
      return handle?.createReadStream({ start: span?.first, end: span?.last });
    },

    async remove(key) {
      await removeDrafts(key);
      await rm(join(folder, key), { force: true });
    },
  };
}
