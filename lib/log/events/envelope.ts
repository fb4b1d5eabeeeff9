import type { Fact } from "@/lib/whatsapp/fact";
import { API_VERSION } from "./schemas";
import { toStoredText } from "./stored-text";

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
  type: string;
  createdAt: Date;
  seq: bigint | number | string;
  isTest: boolean;
  data: Uint8Array | null;
}

/** An index entry holds about 2,700 bytes. Meta's ids have a few dozen. */
const MAX_INDEXED_BYTES = 2000;

const NULL = Buffer.from("null");
const RAW = Buffer.from(',"raw":');
const END = Buffer.from("}");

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

function quoted(storedText: string | null): string {
  return storedText === null ? "null" : `"${storedText}"`;
}

/**
 * The envelope's bytes, in parts that share `data` and `raw` rather than copy them. Receivers are promised the
 * same bytes on every retry and replay, so the order and spelling here must not change.
 *
 * `raw` is left out when undefined. `extra` adds fields for the API's view of one event.
 */
export function envelopeParts(
  event: StoredEvent,
  raw: Uint8Array | null | undefined,
  extra?: object,
): Uint8Array[] {
  const head =
    `{"id":"${event.id}","type":${JSON.stringify(event.type)},"api_version":"${API_VERSION}",` +
    `"created_at":"${event.createdAt.toISOString()}","seq":${event.seq},` +
    `"phone_number_id":${quoted(event.phoneNumberId)},"waba_id":${quoted(event.wabaId)},` +
    `"wamid":${quoted(event.wamid)},"wa_id":${quoted(event.waId)},"user_id":${quoted(event.userId)},` +
    `"group_id":${quoted(event.groupId)},"dedupe_key":${quoted(event.dedupeKey)},` +
    (event.isTest ? '"test":true,' : "") +
    (event.data === null ? '"erased":true,' : "") +
    (extra ? `${JSON.stringify(extra).slice(1, -1)},` : "") +
    '"data":';
  const parts = [Buffer.from(head), event.data ?? NULL];
  return raw === undefined ? [...parts, END] : [...parts, RAW, raw ?? NULL, END];
}
