import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { MediaFile } from "@/lib/base/db/generated/client";
import { sql, type Sql } from "@/lib/base/db/sql";
import { filesIn } from "@/lib/log/messages/files";
import type { ArchivedFile, Message } from "@/lib/log/messages/schemas";
import { OWN_PROBLEMS, PROBLEMS, type MediaStorage, type Problem } from "./schemas";

export type FileRow = MediaFile;

/** Where the store has the file. It is made of Postern's own ids, so that a listing tells nothing. */
export function keyOf({ workspaceId, id }: Pick<FileRow, "workspaceId" | "id">): string {
  return `${workspaceId}/${id}`;
}

function explain(problem: string | null | undefined): string | null {
  return problem ? PROBLEMS[problem as Problem] : null;
}

export function showFile({ mediaId, state, size, mimeType, sha256, problem }: FileRow): ArchivedFile {
  return {
    id: mediaId ?? "",
    state: state === "discarded" ? "lost" : state,
    size,
    mime_type: mimeType,
    sha256,
    problem: explain(problem),
  };
}

/** Adds `archived_files` to the messages that have any. */
export async function withFiles(
  db: Transaction,
  workspaceId: string,
  messages: Message[],
): Promise<Message[]> {
  const named = messages.map(({ type, content }) => filesIn(type, content).map(({ mediaId }) => mediaId));
  if (named.flat().length === 0) return messages;
  // An edit can name a file again. The last row for each id counts, so those that are kept come last.
  const rows = await db.mediaFile.findMany({ where: { workspaceId, mediaId: { in: named.flat() } } });
  const sorted = rows.toSorted((a, b) => Number(a.state === "kept") - Number(b.state === "kept"));
  const byId = new Map(sorted.map((row) => [row.mediaId, showFile(row)]));
  return messages.map((message, index) => {
    const files = named[index]?.flatMap((id) => byId.get(id) ?? []) ?? [];
    return files.length > 0 ? { ...message, archived_files: files } : message;
  });
}

/** SQL for whether the cause of the alert `media_failing` is still there. */
export function hasStuckFiles(workspaceId: Sql): Sql {
  return sql`EXISTS (
    SELECT FROM media_files WHERE state = 'waiting' AND workspace_id = ${workspaceId} AND problem = ANY (${OWN_PROBLEMS}::text[]))`;
}

export async function mediaStorageOf({ db, config, workspaceId }: Context): Promise<MediaStorage> {
  const [states, failing] = await Promise.all([
    db.mediaFile.groupBy({ by: ["state"], where: { workspaceId }, _count: true, _sum: { size: true } }),
    db.mediaFile.findFirst({
      where: { workspaceId, state: "waiting", problem: { not: null } },
      orderBy: { seq: "desc" },
    }),
  ]);
  const [kept, waiting, lost] = ["kept", "waiting", "lost"].map((wanted) =>
    states.find(({ state }) => state === wanted),
  );
  return {
    location: config.bucket ? "bucket" : "data_folder",
    bytes: kept?._sum.size ?? 0,
    kept: kept?._count ?? 0,
    waiting: waiting?._count ?? 0,
    lost: lost?._count ?? 0,
    problem: explain(failing?.problem),
  };
}
