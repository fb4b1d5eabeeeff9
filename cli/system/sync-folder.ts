import { closeSync, fsyncSync, openSync } from "node:fs";

/** A new file's name survives a power cut only once its folder is on disk too. */
export function syncFolder(folder: string): void {
  const handle = openSync(folder, "r");
  fsyncSync(handle);
  closeSync(handle);
}
