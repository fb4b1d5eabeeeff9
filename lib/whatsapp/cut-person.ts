import { parseJson } from "./json/parse";
import { isList, JsonNumber, JsonObject, member, type Json } from "./json/value";
import { writeJson } from "./json/write";

const ID_KEY = /^(?:id|from|to|input|recipient|phone_number|previous|current)$|_id$/;
const NO_ENTRIES = '{"object":"whatsapp_business_account","entry":[]}';
/** Stands for a value that is about the person as a whole. */
const THEIRS = Symbol("theirs");

/** A quoted message and a shared contact card name a person, but are part of what someone else wrote. */
function isOthersWords(key: string, value: Json): boolean {
  return key === "phones" || (key === "context" && member(value, "id") !== undefined);
}

function isOneOf(ids: ReadonlySet<string>, value: Json): boolean {
  const text = value instanceof JsonNumber ? value.digits : value;
  return typeof text === "string" && ids.has(text.replace(/^\+/, ""));
}

/** Gives `value` itself when nothing in it is theirs. A list loses the items that are, and so never is itself. */
function cut(value: Json, ids: ReadonlySet<string>): Json | typeof THEIRS {
  if (isList(value)) {
    const items = value.map((item) => (isOneOf(ids, item) ? THEIRS : cut(item, ids)));
    return items.every((item, index) => item === value[index])
      ? value
      : items.filter((item) => item !== THEIRS);
  }
  if (!(value instanceof JsonObject)) return value;
  let members: Map<string, Json> | undefined;
  for (const [key, inner] of value.members) {
    if (isOthersWords(key, inner)) continue;
    const left = ID_KEY.test(key) && isOneOf(ids, inner) ? THEIRS : cut(inner, ids);
    if (left === THEIRS) return THEIRS;
    if (left !== inner) (members ??= new Map(value.members)).set(key, left);
  }
  return members ? new JsonObject(members) : value;
}

/** JSON text without the list items that name one of `ids`: the same text if none does, null if nothing is left. */
export function cutPerson(json: string, ids: ReadonlySet<string>): string | null {
  const whole = parseJson(json);
  const left = cut(whole, ids);
  if (left === THEIRS) return null;
  return left === whole ? json : writeJson(left);
}

/** A POST without the items that name one of `ids`: the same buffer if none does. */
export function bodyWithout(body: Buffer, ids: ReadonlySet<string>): Buffer {
  const text = body.toString();
  const left = cutPerson(text, ids) ?? NO_ENTRIES;
  return left === text ? body : Buffer.from(left);
}
