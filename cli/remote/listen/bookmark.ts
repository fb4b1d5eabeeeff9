import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { StartupError } from "@/lib/base/errors";

const bookmarkSchema = z.object({ seq: z.int().min(0), secret: z.string() });

/** What `listen` keeps between runs: the last seq it dealt with, and the secret that it signs with. */
export type Bookmark = z.infer<typeof bookmarkSchema>;

export function bookmarkFile(dataDir: string, workspaceId: string, forwardTo: string): string {
  const name = createHash("sha256").update(`${workspaceId} ${forwardTo}`).digest("hex").slice(0, 16);
  return join(dataDir, "listen", `${name}.json`);
}

export function readBookmark(file: string): Bookmark | undefined {
  if (!existsSync(file)) return undefined;
  const text = readFileSync(file, "utf8");
  try {
    return bookmarkSchema.parse(JSON.parse(text));
  } catch {
    throw new StartupError(`${file} is damaged: delete it, and say where to resume with --since.`);
  }
}

export function saveBookmark(file: string, bookmark: Bookmark): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(bookmark), { mode: 0o600 });
  renameSync(draft, file);
}
