import { EVENT_TYPES } from "./catalogue";
import { contentKey } from "./dedupe-keys";
import type { Change, Contact, Fact } from "./fact";
import { isSomebody } from "./identifiers";
import { ITEM_LISTS } from "./item-lists";
import { isList, JsonObject, member, type Json } from "./json/value";
import { writeCanonical, writeJson } from "./json/write";
import { itemsIn, personOf, subjectOf } from "./value-subject";

const MAX_FIELD_NAME_LENGTH = 64;

const TYPE_OF_FIELD = new Map([
  ...EVENT_TYPES.flatMap(({ field, name }) =>
    field && !ITEM_LISTS.has(field) ? [[field, name] as const] : [],
  ),
  // Meta's documentation has this field in the plural, and bodies have been seen in the singular.
  ["business_username_update", "number.username_updated"],
]);

/** One fact for a change's whole value. */
export function valueFact(change: Change): Fact {
  return fact(change, TYPE_OF_FIELD.get(change.field), change.value, change.value);
}

/** For a value that is not an object: the change stands in for it, under a type that promises no keys. */
export function oddValueFact(change: Change): Fact {
  return fact(change, undefined, change.value, [change.value]);
}

/** One fact for a value without the lists that were split. `claimed` are the contacts of those lists' items. */
export function remainderFact(
  change: Change,
  lists: ReadonlyMap<string, unknown>,
  contacts: Contact[],
  claimed: ReadonlySet<Contact | undefined>,
): Fact {
  const rest = new Map(
    [...change.value.members].filter(
      ([key, value]) => !(lists.has(key) && isList(value) && value.length > 0),
    ),
  );
  const value = new JsonObject(rest);

  // Contacts come and go with whatever else is in the batch, so they count only when nothing else says who.
  const identity = new Map([...rest].filter(([key, item]) => !(lists.has(key) && isList(item))));
  if (isList(member(value, "contacts"))) identity.delete("contacts");
  const items = itemsIn(value);
  const namesItsPeople = items.length > 0 && items.every((item) => isSomebody(personOf(item)));
  if (!namesItsPeople && contacts.length > 0) {
    const unclaimed = contacts.filter((contact) => !claimed.has(contact));
    const own = unclaimed.length > 0 ? unclaimed : contacts;
    identity.set("contacts", [...new Set(own.map(({ json }) => writeCanonical(json)))].sort());
  }
  return fact(change, undefined, value, new JsonObject(identity));
}

function fact(change: Change, knownType: string | undefined, value: JsonObject, identity: Json): Fact {
  const name = printableName(change.field);
  return {
    type: knownType ?? `meta.${name}`,
    dedupeKey: contentKey(name, [change.field, identity], change.entry),
    data: writeJson(value),
    phoneNumberId: change.phoneNumberId,
    wabaId: change.wabaId,
    ...subjectOf(change.field, value),
  };
}

function printableName(field: string): string {
  // `meta.unparsed` promises `data.body_base64`.
  if (field === "unparsed") return "unparsed_";
  return field.slice(0, MAX_FIELD_NAME_LENGTH).replace(/[^\w.-]/g, "_");
}
