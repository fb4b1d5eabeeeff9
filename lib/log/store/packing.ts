import { Phrasebook, type OwnWords } from "@/lib/base/phrasebook";
import { PHRASES } from "./phrases";
import type { StoredIdentifiers } from "./stored-event";

// How content lies on disk: without Meta's stock phrases, and without the ids that its row has in columns of their own.
// Those columns never change while the content is there. Rows of release 0.1.0 are not packed, and read the same way.

const BOOK = new Phrasebook(PHRASES);

export type RowIds = Pick<StoredIdentifiers, "wamid" | "phoneNumberId" | "wabaId">;

/** For a POST in `bodies`, which outlives any one of its events, and for whatever is rewritten. */
export const NO_IDS: RowIds = { wamid: null, phoneNumberId: null, wabaId: null };

/** With their quotes, so that part of a person's id is never taken for one. */
function ownWords({ wamid, phoneNumberId, wabaId }: RowIds): OwnWords {
  return [wamid && `"${wamid}"`, phoneNumberId && `"${phoneNumberId}"`, wabaId && `"${wabaId}"`];
}

export function packJson(text: string, ids: RowIds): string {
  return BOOK.pack(text, ownWords(ids));
}

export function unpackJson(packed: string, ids: RowIds): string {
  return BOOK.unpack(packed, ownWords(ids));
}

export function packKey({ dedupeKey, wamid }: Pick<StoredIdentifiers, "dedupeKey" | "wamid">): string | null {
  return dedupeKey && BOOK.pack(dedupeKey, [wamid]);
}

export function unpackKey({
  dedupeKey,
  wamid,
}: Pick<StoredIdentifiers, "dedupeKey" | "wamid">): string | null {
  return dedupeKey && BOOK.unpack(dedupeKey, [wamid]);
}
