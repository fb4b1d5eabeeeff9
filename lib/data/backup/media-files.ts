import type pg from "pg";
import { StartupError } from "@/lib/base/errors";
import type { FileStore } from "@/lib/base/files/file-store";
import { keyOf } from "@/lib/inbox/media/files";
import type { FileLine, OnProgress } from "./format";

/** The files that the archive has kept, as of the backup's snapshot. */
export async function listKeptFiles(client: pg.Client): Promise<FileLine[]> {
  const { rows } = await client.query<{ workspaceId: string; id: string; size: number }>(
    `SELECT workspace_id AS "workspaceId", id, size FROM media_files WHERE state = 'kept'`,
  );
  return rows.map((row) => ({ file: keyOf(row), size: row.size }));
}

/** The lines of each file that the store has. One may have been erased since the snapshot, or be on another machine. */
export async function* fileLines(
  store: FileStore,
  files: FileLine[],
  onSaved: () => void,
  onProgress?: OnProgress,
): AsyncGenerator<string> {
  for (const [index, file] of files.entries()) {
    onProgress?.("Saving files", index / files.length);
    const body = await store.get(file.file).catch((error: Error) => {
      throw new StartupError(`The archive could not be read (${error.message}): run "postern doctor".`);
    });
    if (!body) continue;
    // It can fail before it is read, which the loop below then learns of.
    body.on("error", () => undefined);
    yield `${JSON.stringify(file)}\n`;
    let size = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      size += chunk.length;
      yield `"${chunk.toString("base64")}"\n`;
    }
    if (size !== file.size)
      throw new StartupError(`The archived file ${file.file} is damaged: remove it, and back up again.`);
    onSaved();
  }
  if (files.length > 0) onProgress?.("Saving files", 1);
}

/** A file's bytes, from the lines that follow its own. */
export async function* bytesOf(
  { size }: FileLine,
  lines: AsyncIterator<Buffer>,
  damaged: Error,
): AsyncGenerator<Buffer> {
  for (let left = size; left > 0;) {
    const { done, value } = await lines.next();
    const text: string = done ? "" : value.toString("latin1");
    const bytes = Buffer.from(text.slice(1, -1), "base64");
    if (!text.startsWith('"') || (left -= bytes.length) < 0) throw damaged;
    yield bytes;
  }
}

/** Without a store, the file is only read. */
export async function takeFile(
  { file, size }: FileLine,
  chunks: AsyncGenerator<Buffer>,
  store: FileStore | undefined,
): Promise<void> {
  if (!store) {
    while (!(await chunks.next()).done);
    return;
  }
  await store.put(file, chunks, size).catch((error: Error) => {
    if (error instanceof StartupError) throw error;
    throw new StartupError(
      `An archived file could not be restored (${error.message}): check the disk, or POSTERN_MEDIA_URL.`,
    );
  });
}
