import { contactsOf, matchContacts, matchContactsById } from "./contacts";
import { contentKey } from "./dedupe-keys";
import type { Change, Contact, Fact, Person } from "./fact";
import { groupIdOf, NOBODY } from "./identifiers";
import type { ItemList } from "./item-lists";
import { isList, JsonObject, type Json } from "./json/value";
import { writeJson, writeMember } from "./json/write";
import { remainderFact } from "./value-fact";

/** What one POST may still spend on splitting changes into items. */
export interface Allowance {
  items: number;
  /** Characters of metadata and contacts, which are copied into each item's `data`. */
  copies: number;
}

interface Item {
  listName: string;
  list: ItemList;
  json: Json;
  person: Person;
}

type Lists = ReadonlyMap<string, ItemList>;

/** A fact per item, and one for anything else in the value. Undefined past the allowance. */
export function splitItems(change: Change, lists: Lists, allowance: Allowance): Fact[] | undefined {
  const items = itemsOf(change.value, lists, allowance.items);
  if (!items) return undefined;

  const contacts = contactsOf(change.value);
  const people = items.map(({ person }) => person);
  const { shared, hasRemainder } = sortOtherMembers(change.value, lists);
  const matches = hasRemainder ? matchContactsById(contacts, people) : matchContacts(contacts, people);
  let copies = shared.length * items.length;
  for (const contact of matches) copies += contact?.text.length ?? 0;
  if (copies > allowance.copies) return undefined;
  allowance.copies -= copies;
  allowance.items -= items.length;

  const facts = items.map((item, index) =>
    item.json instanceof JsonObject
      ? itemFact(change, item, shared, matches[index])
      : oddItemFact(change, item, shared),
  );
  if (hasRemainder || items.length === 0)
    facts.push(remainderFact(change, lists, contacts, new Set(matches)));
  return facts;
}

function itemsOf(value: JsonObject, lists: Lists, limit: number): Item[] | undefined {
  const items: Item[] = [];
  for (const [listName, member] of value.members) {
    const list = lists.get(listName);
    if (!list || !isList(member)) continue;
    if (items.length + member.length > limit) return undefined;
    for (const json of member) items.push({ listName, list, json, person: list.person(json) });
  }
  return items;
}

/** `shared` is the members that go into every item's `data`, as JSON text with a comma after each. */
function sortOtherMembers(value: JsonObject, lists: Lists): { shared: string; hasRemainder: boolean } {
  let shared = "";
  let hasRemainder = false;
  for (const [key, member] of value.members) {
    if (key === "contacts" || lists.has(key)) hasRemainder ||= member !== null && !isList(member);
    else if ((isList(member) && member.length > 0) || isDataKey(key, lists)) hasRemainder = true;
    else shared += `${writeMember(key, member)},`;
  }
  return { shared, hasRemainder };
}

function isDataKey(key: string, lists: Lists): boolean {
  for (const list of lists.values()) if (list.dataKey === key) return true;
  return false;
}

function itemFact(change: Change, { list, json, person }: Item, shared: string, contact?: Contact): Fact {
  const contacts = contact || list.alwaysHasContacts ? `"contacts":[${contact?.text ?? ""}],` : "";
  const groupId = groupIdOf(json);
  const isGroupMembersStatus = groupId !== null && list.dataKey === "status";
  return {
    type: list.type,
    dedupeKey: list.dedupeKey(json, change),
    data: `{${shared}${contacts}"${list.dataKey}":${writeJson(json)}}`,
    phoneNumberId: change.phoneNumberId,
    wabaId: change.wabaId,
    wamid: list.wamid(json),
    waId: contact?.waId ?? (isGroupMembersStatus ? null : person.waId),
    userId: contact?.userId ?? person.userId,
    groupId,
  };
}

/** Receivers of `message.*` can count on an object, so anything else goes out under the field's own name. */
function oddItemFact(change: Change, { listName, json }: Item, shared: string): Fact {
  const { field, phoneNumberId, wabaId, entry } = change;
  return {
    type: `meta.${field}`,
    dedupeKey: contentKey(field, [phoneNumberId, listName, json], entry),
    data: `{${shared}${writeMember(listName, [json])}}`,
    phoneNumberId,
    wabaId,
    wamid: null,
    ...NOBODY,
    groupId: null,
  };
}
