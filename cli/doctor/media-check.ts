import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Settings } from "@/lib/base/config/settings";
import type { Transaction } from "@/lib/base/db/database";
import { folderIdIn, foldersInUse } from "@/lib/base/files/data-folders";
import { hasRoom, mediaFolderIn } from "@/lib/base/files/folder";
import { openStore } from "@/lib/base/files/open-store";
import { keyOf } from "@/lib/inbox/media/files";
import { failed, ok, reasonOf, warning, type Finding } from "./finding";

export interface ArchiveFacts {
  isOn: boolean;
  /** The key of any one file that is kept. */
  keptKey: string | undefined;
  folderIds: string[];
}

export async function readArchiveFacts(db: Transaction): Promise<ArchiveFacts> {
  const kept = await db.mediaFile.findFirst({ where: { state: "kept" } });
  return {
    isOn: (await db.workspace.count({ where: { archiveMedia: true } })) > 0,
    keptKey: kept ? keyOf(kept) : undefined,
    folderIds: await foldersInUse(db),
  };
}

/** Writes, reads and removes a small file. Says whether the store also has the one that should be kept. */
async function probe(settings: Settings, keptKey: string | undefined): Promise<boolean> {
  const store = await openStore(settings);
  const [key, bytes] = [`probe-${randomUUID()}`, Buffer.from("postern doctor")];
  await store.put(key, Readable.from([bytes]), bytes.length);
  const read = await store
    .get(key)
    .then((body) => body && buffer(body))
    .finally(() => store.remove(key));
  if (!read?.equals(bytes)) throw new Error("what was written could not be read back");
  return keptKey === undefined || (await store.get(keptKey, { first: 0, last: 0 }))?.destroy() !== undefined;
}

/** Undefined where the archive is not used. */
export async function checkMedia(
  settings: Settings,
  facts: ArchiveFacts | undefined,
): Promise<Finding | undefined> {
  const { bucket, dataDir } = settings;
  if (!bucket && !facts?.isOn && !facts?.keptKey) return undefined;
  const folders = new Set([...(facts?.folderIds ?? []), await folderIdIn(dataDir)].filter(Boolean));
  if (!bucket && folders.size > 1) {
    return failed(
      `Postern runs in ${folders.size} data folders and has no bucket, so a file that one machine archives is missing on the others.`,
      "Set POSTERN_MEDIA_URL to the same bucket on every machine, or give them all one data folder.",
    );
  }
  const where = bucket ? `s3://${bucket.name}/${bucket.prefix}` : mediaFolderIn(dataDir);
  try {
    if (!bucket && !(await hasRoom(where)))
      return failed(
        `The disk of ${where} is nearly full, so no file is archived.`,
        "Free some space, or set POSTERN_MEDIA_URL.",
      );
    if (await probe(settings, facts?.keptKey))
      return ok(`Files can be written, read and removed in ${where}.`);
  } catch (error) {
    return failed(
      `Files cannot be kept in ${where} (${reasonOf(error)}).`,
      bucket
        ? "Check POSTERN_MEDIA_URL and the AWS_ variables, and allow s3:PutObject, s3:GetObject, s3:DeleteObject and s3:ListBucket."
        : "Let this user write to that folder.",
    );
  }
  return warning(
    `A file that was archived is not in ${where}.`,
    "Copy the files there from where they were kept before, or restore a backup that holds them.",
  );
}
