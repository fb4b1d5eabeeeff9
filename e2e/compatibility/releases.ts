import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export const CHECKOUT = join(import.meta.dirname, "../..");
export const RELEASES_FOLDER = join(import.meta.dirname, "releases");

/** What is kept of each release. The backup is not named `*.backup`, which git ignores. */
export const FILES = {
  dump: "database.sql.gz",
  backup: "backup.jsonl.gz",
  recording: "recording.json.gz",
  answers: "answers.json.gz",
  surface: "surface.json.gz",
};

type Kept = keyof typeof FILES;

export function recordedVersions() {
  const entries = readdirSync(RELEASES_FOLDER, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

export function releaseIn(folder: string) {
  const path = (kept: Kept) => join(folder, FILES[kept]);
  const text = (kept: Kept) => gunzipSync(readFileSync(path(kept))).toString();
  return { path, text, json: <Content>(kept: Kept): Content => JSON.parse(text(kept)) };
}

export const releaseOf = (version: string) => releaseIn(join(RELEASES_FOLDER, version));

export type Release = ReturnType<typeof releaseIn>;
