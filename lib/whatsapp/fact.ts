import type { Json, JsonObject } from "./json/value";

/** The identifiers of an envelope, exactly as Meta sent them. One that Meta did not send is null. */
export interface Identifiers {
  phoneNumberId: string | null;
  wabaId: string | null;
  wamid: string | null;
  waId: string | null;
  userId: string | null;
  groupId: string | null;
}

/**
 * One thing that happened, such as a message or a change of its status, before it is stored. A POST from Meta holds one
 * or many. A fact becomes an event, with an id and a seq, unless the log already has an event with its dedupe key.
 */
export interface Fact extends Identifiers {
  /** Printable ASCII, since it travels in a header. */
  type: string;
  dedupeKey: string;
  /** The envelope's `data` as JSON text. */
  data: string;
  /** Set when Postern is the origin. `dedupeKey` then lacks its end, the event's id. */
  isRaised?: true;
}

export interface SplitBody {
  /** Never empty. */
  facts: Fact[];
  /** False when the body is not JSON in Meta's shape, so that it cannot stand in an envelope as `raw`. */
  parsed: boolean;
}

/** Meta's POST has a list of entries, and each entry a list of changes. This is what one entry's changes share. */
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
