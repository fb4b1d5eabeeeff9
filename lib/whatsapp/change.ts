import type { Json, JsonObject } from "./json/value";

/** What the changes of one entry have in common. */
export interface EntryContext {
  id: string | null;
  /** Stands for `entry.id` and `entry.time` in a hash. Short, however long they are. */
  fingerprint: string;
  hasTime: boolean;
  /** Whole UTC hours since 1970. */
  arrivalHour: number;
}

/** One of an entry's `changes`, with the identifiers that all its facts share. */
export interface Change {
  entry: EntryContext;
  field: string;
  value: JsonObject;
  phoneNumberId: string | null;
  wabaId: string | null;
}

/** Whom an item is about. */
export interface Person {
  waId: string | null;
  userId: string | null;
}

/** One of a value's `contacts`. */
export interface Contact extends Person {
  json: Json;
  text: string;
}
