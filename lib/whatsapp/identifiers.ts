import type { Person } from "./fact";
import { JsonNumber, member, type Json, type JsonObject } from "./json/value";

const MAX_ID_LENGTH = 512;

export const NOBODY: Person = { waId: null, userId: null };

/** Null for what could not be stored in an indexed text column. It still reaches the user in `data` or `raw`. */
export function idMember(value: Json | undefined, key: string): string | null {
  const found = member(value, key);
  const id = found instanceof JsonNumber ? found.digits : found;
  if (typeof id !== "string" || id === "" || id.length > MAX_ID_LENGTH) return null;
  return id.includes("\0") || !id.isWellFormed() ? null : id;
}

export function phoneNumberIdOf(value: JsonObject): string | null {
  return (
    idMember(member(value, "metadata"), "phone_number_id") ??
    idMember(member(value, "phone_number_settings"), "phone_number_id") ??
    idMember(member(value, "recipient"), "phone_number_id") ??
    idMember(value, "phone_number_id")
  );
}

export function displayNumberOf(value: Json | undefined): string | null {
  return (
    idMember(member(value, "metadata"), "display_phone_number") ?? idMember(value, "display_phone_number")
  );
}

/** Where `waba_info` is sent, and always in `partner_solutions`, the entry's id is a business and not a WABA. */
export function wabaIdOf(field: string, value: JsonObject, entryId: string | null): string | null {
  return idMember(member(value, "waba_info"), "waba_id") ?? (field === "partner_solutions" ? null : entryId);
}

export function senderOf(item: Json): Person {
  return { waId: idMember(item, "from"), userId: idMember(item, "from_user_id") };
}

/** For what the business itself sent, where `from` is its own number. */
export function addresseeOf(item: Json): Person {
  return { waId: idMember(item, "to"), userId: idMember(item, "to_user_id") };
}

export function participantOf(status: Json): Person {
  return {
    waId: idMember(status, "recipient_participant_id") ?? idMember(status, "participant_recipient_id"),
    userId: idMember(status, "recipient_participant_user_id"),
  };
}

function isGroupStatus(status: Json): boolean {
  return member(status, "recipient_type") === "group" || isSomebody(participantOf(status));
}

export function recipientOf(status: Json): Person {
  if (isGroupStatus(status)) return participantOf(status);
  return {
    waId: idMember(status, "from") ?? idMember(status, "recipient_id"),
    userId: idMember(status, "recipient_user_id"),
  };
}

export function groupIdOf(item: Json): string | null {
  return idMember(item, "group_id") ?? (isGroupStatus(item) ? idMember(item, "recipient_id") : null);
}

export function isSomebody(person: Person): boolean {
  return person.waId !== null || person.userId !== null;
}

/** The form of the ids that Meta gives to numbers and accounts. */
export const META_ID = /^[\w-]{1,64}$/;
