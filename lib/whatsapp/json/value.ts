/** JSON that loses nothing: numbers keep their digits, and any key is an ordinary key in its own place. */
export type Json = null | boolean | string | JsonNumber | JsonObject | readonly Json[];

export class JsonNumber {
  constructor(readonly digits: string) {}
}

export class JsonObject {
  constructor(
    readonly members: ReadonlyMap<string, Json>,
    /** The text that this object was read from, if that had no white space, so that writing it is free. */
    readonly source?: string,
  ) {}
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function isFilledObject(value: Json): value is JsonObject {
  return value instanceof JsonObject && value.members.size > 0;
}

/** Undefined for a missing key, and for anything that is not an object. */
export function member(value: Json | undefined, key: string): Json | undefined {
  return value instanceof JsonObject ? value.members.get(key) : undefined;
}

/** Empty for a missing key, and for a member that is not a list. */
export function listMember(value: Json | undefined, key: string): readonly Json[] {
  const list = member(value, key);
  return isList(list) ? list : [];
}
