import type { Fact } from "@/lib/whatsapp/fact";

/** An event's identifiers and key as the log holds them: see `toStoredText`. */
export interface StoredIdentifiers {
  phoneNumberId: string | null;
  wabaId: string | null;
  wamid: string | null;
  waId: string | null;
  userId: string | null;
  groupId: string | null;
  dedupeKey: string | null;
}

export interface StoredEvent extends StoredIdentifiers {
  id: string;
  seq: number;
  type: string;
  createdAt: Date;
  /** When Meta's POST arrived. */
  receivedAt: Date;
  sourceId: string | null;
  isTest: boolean;
  /** Set on a sample that was meant for one endpoint. */
  onlyEndpointId: string | null;
  /** Names the POST that is its `raw`: see `readBodies`. */
  bodySeq: number | null;
  /** JSON text. Null in a stub, which is what is left of an event that has expired or been erased. */
  data: string | null;
}

/** What an event loses when it becomes a stub. */
export const NO_CONTENT = {
  data: null,
  bodySeq: null,
  phoneNumberId: null,
  wabaId: null,
  wamid: null,
  waId: null,
  userId: null,
  groupId: null,
  dedupeKey: null,
} as const;

const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

/**
 * A string as it stands between the quotes of a JSON string. An ordinary id is unchanged, while NUL and half
 * a surrogate pair, which PostgreSQL's `text` refuses, become escapes.
 */
export function toStoredText(value: string): string {
  return NEEDS_NO_ESCAPE.test(value) ? value : JSON.stringify(value).slice(1, -1);
}

export function fromStoredText(stored: string | null): string | null {
  return stored?.includes("\\") ? (JSON.parse(`"${stored}"`) as string) : stored;
}

/** An index entry holds about 2,700 bytes. Meta's ids have a few dozen. */
const MAX_INDEXED_BYTES = 2000;

function stored(value: string | null): string | null {
  return value === null ? null : toStoredText(value);
}

function indexed(value: string | null): string | null {
  const text = stored(value);
  return text !== null && Buffer.byteLength(text) > MAX_INDEXED_BYTES ? null : text;
}

export function storedIdentifiers(fact: Fact, eventId: string): StoredIdentifiers {
  return {
    phoneNumberId: indexed(fact.phoneNumberId),
    wabaId: stored(fact.wabaId),
    wamid: stored(fact.wamid),
    waId: indexed(fact.waId),
    userId: indexed(fact.userId),
    groupId: stored(fact.groupId),
    dedupeKey: stored(fact.isRaised ? fact.dedupeKey + eventId : fact.dedupeKey),
  };
}
