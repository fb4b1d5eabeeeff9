import { hash } from "node:crypto";
import type { Change, EntryContext } from "./fact";
import { idMember, participantOf } from "./identifiers";
import { isList, JsonObject, listMember, member, type Json } from "./json/value";
import { writeCanonical } from "./json/write";

const PLACEHOLDER_ERROR = "131060";
const PLACEHOLDER_SUFFIX = ":placeholder";
const TIME_KEY = /(?:^|_)time(?:stamp)?$/;
const MAX_STATUS_KEY_LENGTH = 600;
const MAX_PLAIN_FINGERPRINT = 100;

export function sha256(content: string | Buffer): string {
  return hash("sha256", content);
}

export function entryFingerprint(entry: Json): string {
  const text = writeCanonical([member(entry, "id") ?? null, member(entry, "time") ?? null]);
  return text.length > MAX_PLAIN_FINGERPRINT ? sha256(text) : text;
}

export function messageKey(message: Json, change: Change): string {
  const id = idMember(message, "id");
  const name = id === null || id.endsWith(PLACEHOLDER_SUFFIX) ? itemHash(message, change) : id;
  return isPlaceholder(message) ? `msg:${name}${PLACEHOLDER_SUFFIX}` : `msg:${name}`;
}

export function statusKey(status: Json, change: Change): string {
  const id = keyPart(status, "id") ?? itemHash(status, change);
  const state = keyPart(status, "status");
  const timestamp = keyPart(status, "timestamp");
  const { waId, userId } = participantOf(status);
  const participant = waId ?? userId;
  const key = `st:${id}:${state ?? ""}:${timestamp ?? ""}${participant === null ? "" : `:${participant}`}`;
  if (key.length > MAX_STATUS_KEY_LENGTH) return `st:${itemHash(status, change)}`;

  // A payment can fail in the same second as its message, or go through two transactions in one.
  const isAboutMessage = (member(status, "type") ?? "message") === "message";
  if (isAboutMessage && state !== null && timestamp !== null) return key;
  return `${key}:${sha256(writeCanonical(status))}`;
}

export function errorKey(error: Json, change: Change): string {
  return `err:${sha256(writeCanonical([error, change.phoneNumberId, String(change.entry.arrivalHour)]))}`;
}

/** For whatever has no id of its own. `prefix` must be safe to store, so it may differ from the field's name. */
export function contentKey(prefix: string, content: Json, entry: EntryContext): string {
  const hour = entry.hasTime ? null : hourIfTimeless(content, entry);
  return `${prefix}:${sha256(writeCanonical([content, entry.fingerprint, hour]))}`;
}

function itemHash(item: Json, change: Change): string {
  return sha256(writeCanonical([item, change.phoneNumberId, hourIfTimeless(item, change.entry)]));
}

/** Without a time, a retry and a second occurrence look alike, and losing the second would be worse. */
function hourIfTimeless(content: Json, entry: EntryContext): string | null {
  return holdsTime(content) ? null : String(entry.arrivalHour);
}

function holdsTime(value: Json): boolean {
  if (isList(value)) return value.some(holdsTime);
  if (!(value instanceof JsonObject)) return false;
  for (const [key, item] of value.members) {
    if ((item !== null && TIME_KEY.test(key)) || holdsTime(item)) return true;
  }
  return false;
}

/** A colon inside a part would let two different statuses spell one key. */
function keyPart(status: Json, name: string): string | null {
  const part = idMember(status, name);
  return part?.includes(":") ? null : part;
}

function isPlaceholder(message: Json): boolean {
  return (
    member(message, "type") === "unsupported" &&
    listMember(message, "errors").some((error) => idMember(error, "code") === PLACEHOLDER_ERROR)
  );
}
