import { z } from "zod";

/** How long Meta has a received file. */
export const META_KEEPS_DAYS = 7;

/** Why a try failed. */
export const PROBLEMS = {
  no_token: "The source has no access token.",
  token_refused: "Meta refuses the access token, or the token lacks a permission.",
  not_at_meta: "Meta says that it has no such file.",
  meta_failed: "Meta could not be reached, or answered with an error.",
  cut_short: "The download was cut short.",
  wrong_bytes: "The download did not match the file's sha256 or size.",
  too_large: "The file is larger than WhatsApp allows.",
  disk_full: "The disk is nearly full, and the rest is left to the database.",
  not_stored: 'The file could not be written to storage. "postern doctor" says why.',
};

/** Those that last until a person mends something, and that no other alert need tell of. */
export const OWN_PROBLEMS: Problem[] = ["no_token", "disk_full", "not_stored"];

export const mediaStorageSchema = z.object({
  location: z.enum(["data_folder", "bucket"]).describe("Where new files go."),
  bytes: z.int().describe("Of the files that are kept."),
  kept: z.int(),
  waiting: z.int().describe("Files that are yet to be fetched."),
  lost: z.int().describe(`Files that could not be fetched in Meta's ${META_KEEPS_DAYS} days.`),
  problem: z
    .string()
    .nullable()
    .describe("Why the last try failed, for the newest waiting file that has had one."),
});

export type Problem = keyof typeof PROBLEMS;
export type MediaStorage = z.infer<typeof mediaStorageSchema>;
