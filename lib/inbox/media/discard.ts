import { SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Prisma } from "@/lib/base/db/generated/client";
import { storeOf } from "@/lib/base/files/open-store";
import type { Services } from "@/lib/base/process/services";
import { keyOf } from "./files";

// A file cannot be removed in a transaction. So its row is emptied and marked with the cause, which ends every
// read, and is deleted once the file has gone.

export const REMOVE_EVERY_MS = 10 * SECOND;
const REMOVE_AT_ONCE = 40;

const DISCARDED = {
  state: "discarded",
  mediaId: null,
  phoneNumberId: null,
  sha256: null,
  mimeType: null,
  size: null,
  problem: null,
} as const;

export async function discardFiles(
  db: Transaction,
  where: Prisma.MediaFileWhereInput & { workspaceId: string },
  limit?: number,
): Promise<void> {
  await db.mediaFile.updateMany({
    where: { AND: [where, { state: { not: "discarded" } }] },
    data: DISCARDED,
    limit,
  });
}

export async function hasDiscardedFiles(db: Transaction, workspaceId: string): Promise<boolean> {
  const [{ found }] = await db.$queryRaw<[{ found: boolean }]>`
    SELECT EXISTS (SELECT FROM media_files WHERE state = 'discarded' AND workspace_id = ${workspaceId}::uuid) AS found`;
  return found;
}

/** Removes some discarded files, of one workspace or of any. Gives how many. It throws if the store cannot be reached. */
export async function removeDiscardedFiles(
  services: Services,
  db: Transaction,
  workspaceId?: string,
): Promise<number> {
  // Newest first, so that an erased person's files do not wait behind a purge's.
  const files = await db.mediaFile.findMany({
    where: { state: "discarded", workspaceId },
    orderBy: [{ workspaceId: "desc" }, { seq: "desc" }],
    take: REMOVE_AT_ONCE,
  });
  if (files.length === 0) return 0;
  const store = await storeOf(services);
  await Promise.all(files.map((file) => store.remove(keyOf(file))));
  await db.mediaFile.deleteMany({ where: { id: { in: files.map(({ id }) => id) } } });
  return files.length;
}

/** The chore that follows the purge. A run ends before the next begins, which carries on. */
export async function removeExpiredFiles(services: Services): Promise<void> {
  const endsAt = performance.now() + REMOVE_EVERY_MS / 2;
  while ((await removeDiscardedFiles(services, services.db)) > 0 && performance.now() < endsAt);
}

/** For deleting a workspace: removes some of its files, and gives how many. Call it until that is 0, before its rows go. */
export async function removeSomeFiles(
  services: Services,
  db: Transaction,
  workspaceId: string,
): Promise<number> {
  await discardFiles(db, { workspaceId }, REMOVE_AT_ONCE);
  return removeDiscardedFiles(services, db, workspaceId);
}
