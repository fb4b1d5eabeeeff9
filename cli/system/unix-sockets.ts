import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";

/** A socket's path holds about 100 bytes, its own name included. */
const LONGEST_FOLDER_BYTES = 70;

const aliases = new Map<string, string>();

/** A path to `folder` that is short enough for sockets inside it. It lasts as long as this process. */
export function shortPathTo(folder: string): string {
  // PostgreSQL's clients read a comma as the start of another host.
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER_BYTES && !folder.includes(",")) return folder;
  const known = aliases.get(folder);
  if (known) return known;
  // Not the system's temporary folder, whose own path may be long.
  const holder = mkdtempSync("/tmp/postern-");
  process.once("exit", () => rmSync(holder, { recursive: true, force: true }));
  const alias = join(holder, "link");
  symlinkSync(folder, alias);
  aliases.set(folder, alias);
  return alias;
}

/** Whether a live process holds the Unix socket at `path`. */
export function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    });
    // EAGAIN: the holder lives, and has more connections waiting than it will queue.
    socket.on("error", (error: NodeJS.ErrnoException) => resolve(error.code === "EAGAIN"));
  });
}
