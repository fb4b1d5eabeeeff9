import { cutPerson } from "./cut-person";
import { parseJson } from "./json/parse";
import { isList, JsonNumber, JsonObject, type Json } from "./json/value";
import { writeJson } from "./json/write";

// The other side of `cutPerson`: what an erasure would take out is what the person may be given.

const PERSON_KEY = /^(?:from|to|input|recipient|phone_number)$|(?:wa|user|recipient|participant)_id$/;
/** A wamid encodes its writer's id. */
const POINTER_KEY = /^(?:message_id|original_message_id|reply_to_wamid)$/;

function textOf(value: Json): string | undefined {
  if (value instanceof JsonNumber) return value.digits;
  return typeof value === "string" ? value.replace(/^\+/, "") : undefined;
}

/** Each list keeps only what `cutPerson` would take from it. */
function theirPart(value: Json, ids: ReadonlySet<string>): Json {
  if (value instanceof JsonObject)
    return new JsonObject(new Map([...value.members].map(([key, inner]) => [key, theirPart(inner, ids)])));
  if (!isList(value)) return value;
  return value.flatMap((item): Json[] => {
    const alone = writeJson([item]);
    const left = cutPerson(alone, ids);
    if (left === alone) return [];
    return [left === "[]" ? item : theirPart(item, ids)];
  });
}

/** Drops the list items that name only others, and blanks others' ids and pointers at their messages in what stays. */
function blankOthers(value: Json, ids: ReadonlySet<string>, ours: ReadonlySet<string>, parentKey = ""): Json {
  const isOthers = (id: Json): boolean => {
    const text = textOf(id);
    return text !== undefined && !ids.has(text) && !ours.has(text);
  };
  if (isList(value)) {
    const isAboutOthers = (item: Json): boolean => {
      if (!(item instanceof JsonObject)) return false;
      const named = [...item.members].flatMap(([key, id]) => (PERSON_KEY.test(key) ? [id] : []));
      const alone = writeJson([item]);
      return named.some(isOthers) && cutPerson(alone, ids) === alone;
    };
    return value.filter((item) => !isAboutOthers(item)).map((item) => blankOthers(item, ids, ours));
  }
  if (!(value instanceof JsonObject)) return value;
  const members = [...value.members].map(([key, inner]): [string, Json] => {
    // A contact card is part of what the person wrote.
    if (key === "phones") return [key, inner];
    const isId = PERSON_KEY.test(key) || POINTER_KEY.test(key) || (parentKey === "context" && key === "id");
    return [key, isId && isOthers(inner) ? null : blankOthers(inner, ids, ours, key)];
  });
  return new JsonObject(new Map(members));
}

/**
 * JSON text with nothing of anybody but the person with `ids`, which include those of their messages. `ours` are the
 * business's own number and group.
 */
export function onlyPerson(json: string, ids: ReadonlySet<string>, ours: ReadonlySet<string>): string {
  return writeJson(blankOthers(parseJson(json), ids, ours));
}

/** Of JSON text about several people, the items that name the person. */
export function itemsOfPerson(json: string, ids: ReadonlySet<string>): string {
  return writeJson(theirPart(parseJson(json), ids));
}
