import type { Fact, Person } from "./fact";
import { addresseeOf, displayNumberOf, idMember, participantOf } from "./identifiers";
import { parseJson } from "./json/parse";
import { JsonObject, listMember, member, type Json } from "./json/value";
import { peopleIn } from "./value-subject";

/** One item of a fact that is a message, or is about one. */
export interface Mention {
  wamid: string;
  /** The message that an edit, revoke or reaction points at. */
  target: string | null;
  /** The phone numbers and user ids that the item gives for the one who is not the business. */
  personIds: string[];
  /** A group member's status, which is theirs although the message is not. */
  isReceipt: boolean;
}

export const TARGET_KEYS = {
  edit: "original_message_id",
  revoke: "original_message_id",
  reaction: "message_id",
};

const TYPES_WITH_LISTS = new Set(["history.synced", "standby.received", "automation.detected"]);

function idsOf(...people: Person[]): string[] {
  return [...new Set(people.flatMap(({ waId, userId }) => [waId, userId]))].filter((id) => id !== null);
}

function targetOf(item: Json | undefined): string | null {
  const found = Object.entries(TARGET_KEYS).find(([type]) => member(item, "type") === type);
  return found ? idMember(member(item, found[0]), found[1]) : null;
}

function mentionOf(item: Json, personIds: string[]): Mention[] {
  const wamid = idMember(item, "id");
  return wamid === null ? [] : [{ wamid, target: targetOf(item), personIds, isReceipt: false }];
}

function inThread(thread: Json): Mention[] {
  const context = member(thread, "context");
  const ids = [idMember(thread, "id"), idMember(context, "wa_id"), idMember(context, "user_id")];
  const personIds = ids.filter((id) => id !== null);
  return listMember(thread, "messages").flatMap((item) => mentionOf(item, personIds));
}

function inLists(value: JsonObject): Mention[] {
  const ownNumber = displayNumberOf(value)?.replace(/\D/g, "");
  return peopleIn(value).flatMap((person) => {
    const personIds = idsOf(person, addresseeOf(person.item)).filter((id) => id !== ownNumber);
    return [...mentionOf(person.item, personIds), ...listMember(person.item, "threads").flatMap(inThread)];
  });
}

/** The messages that a fact from Meta is about. It runs for every fact, so it parses only those that need it. */
export function mentionsIn(
  fact: Pick<Fact, "type" | "data" | "wamid" | "waId" | "userId" | "groupId">,
): Mention[] {
  const { type, data, wamid, groupId } = fact;
  if (TYPES_WITH_LISTS.has(type)) {
    const value = parseJson(data);
    return value instanceof JsonObject ? inLists(value) : [];
  }
  if (wamid === null) return [];
  if (type === "message.status" && groupId !== null) {
    const participant = participantOf(member(parseJson(data), "status") ?? null);
    return [{ wamid, target: null, personIds: idsOf(fact, participant), isReceipt: true }];
  }
  const target = data.includes('message_id"') ? targetOf(member(parseJson(data), "message")) : null;
  return [{ wamid, target, personIds: idsOf(fact), isReceipt: false }];
}
