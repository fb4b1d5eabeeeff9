import { EVENT_TYPES } from "./catalogue";
import { ITEM_LISTS } from "./item-lists";
import { isList, type Json, JsonObject, member } from "./json/value";
import { writeJson } from "./json/write";
import type { Part } from "./split-body";

type Member = [key: string, value: Json];

const FIELD_OF_TYPE = new Map(EVENT_TYPES.map(({ name, field }) => [name, field]));

const objectOf = (members: Member[]): JsonObject => new JsonObject(new Map(members));

/** Undefined for an event that Postern raised. */
export function fieldOfType(eventType: string): string | undefined {
  return eventType.startsWith("meta.")
    ? eventType.slice("meta.".length)
    : (FIELD_OF_TYPE.get(eventType) ?? undefined);
}

/** Puts an event's `data` back into the change that it was cut from, without its siblings. */
export function changeOfEvent(eventType: string, data: Json): JsonObject {
  const field = fieldOfType(eventType) ?? eventType;
  const [listName, list] =
    [...(ITEM_LISTS.get(field) ?? [])].find(([, { type }]) => type === eventType) ?? [];
  const restore = ([key, value]: Member): Member[] => {
    if (listName && key === list?.dataKey) return [[listName, [value]]];
    return key === "contacts" && isList(value) && value.length === 0 ? [] : [[key, value]];
  };
  const value = list && data instanceof JsonObject ? objectOf([...data.members].flatMap(restore)) : data;
  return objectOf([
    ["value", value],
    ["field", field],
  ]);
}

/** Only the entry's id and time are kept: any other member might belong to a change that is left out. */
function entryWith(entry: Json, changes: Json[]): JsonObject {
  const kept = ["id", "time"].flatMap((key): Member[] => {
    const value = member(entry, key);
    return value === undefined ? [] : [[key, value]];
  });
  return objectOf([...kept, ["changes", changes]]);
}

function escape(text: string): string {
  if (text.length > 1) return text;
  return text === "/" ? "\\/" : `\\u${text.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** A whole POST, with `/` and all but ASCII escaped as Meta does. Some receivers verify only that spelling. */
export function writeAsMeta(parts: Pick<Part, "entry" | "change">[], extras: Member[] = []): Buffer {
  const changesByEntry = new Map<Json, Json[]>();
  for (const { entry, change } of parts) {
    const changes = changesByEntry.get(entry) ?? [];
    if (change !== undefined) changes.push(change);
    changesByEntry.set(entry, changes);
  }
  const entries = [...changesByEntry].map(([entry, changes]) =>
    changes.length > 0 ? entryWith(entry, changes) : entry,
  );
  const body = objectOf([["object", "whatsapp_business_account"], ["entry", entries], ...extras]);
  return Buffer.from(writeJson(body).replace(/\\.|[/\u0080-\uffff]/g, escape));
}
