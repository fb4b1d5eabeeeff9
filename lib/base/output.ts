import { z } from "zod";

export const timestamp = z.iso.datetime();

export function isoOrNull(time: Date | null | undefined): string | null {
  return time?.toISOString() ?? null;
}

export const deletedSchema = z.object({ id: z.string(), deleted: z.literal(true) }).meta({ id: "Deleted" });

export type Deleted = z.infer<typeof deletedSchema>;

/** JSON that is already text. Parsing it to print it again would round long numbers and change Meta's bytes. */
export class JsonText {
  constructor(readonly parts: readonly Uint8Array[]) {}
}

/** Text that need not be JSON, sent as it is. */
export class PlainText {
  constructor(readonly text: string) {}
}

/** The description of every `fingerprints` field. */
export const ABOUT_FINGERPRINTS =
  'To tell whether a secret is one that you hold: the first 12 hex digits of sha256(id + ":" + value).';
