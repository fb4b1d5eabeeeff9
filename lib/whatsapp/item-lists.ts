import { contentKey, errorKey, messageKey, statusKey } from "./dedupe-keys";
import type { Change, Person } from "./fact";
import { addresseeOf, idMember, NOBODY, recipientOf, senderOf } from "./identifiers";
import type { Json } from "./json/value";

/** A list in a change's value whose items each become an event. */
export interface ItemList {
  type: string;
  /** The item's key in `data`. */
  dataKey: string;
  /** Whether `data` has `contacts` even when none is the item's. */
  alwaysHasContacts: boolean;
  dedupeKey(item: Json, change: Change): string;
  person(item: Json): Person;
  wamid(item: Json): string | null;
}

const ownId = (item: Json): string | null => idMember(item, "id");

const MESSAGES: ItemList = {
  type: "message.inbound",
  dataKey: "message",
  alwaysHasContacts: true,
  dedupeKey: messageKey,
  person: senderOf,
  wamid: ownId,
};

const STATUSES: ItemList = {
  type: "message.status",
  dataKey: "status",
  alwaysHasContacts: false,
  dedupeKey: statusKey,
  person: recipientOf,
  wamid: ownId,
};

const ERRORS: ItemList = {
  type: "message.error",
  dataKey: "error",
  alwaysHasContacts: false,
  dedupeKey: errorKey,
  person: () => NOBODY,
  wamid: () => null,
};

const ECHOES: ItemList = {
  type: "message.echo",
  dataKey: "message",
  alwaysHasContacts: false,
  dedupeKey: (echo, { field, phoneNumberId, entry }) => contentKey(field, [phoneNumberId, echo], entry),
  person: addresseeOf,
  wamid: ownId,
};

/** By field first, since `calls` and `history` also have lists named `statuses` and `messages`. */
export const ITEM_LISTS: ReadonlyMap<string, ReadonlyMap<string, ItemList>> = new Map([
  [
    "messages",
    new Map([
      ["messages", MESSAGES],
      ["statuses", STATUSES],
      ["errors", ERRORS],
    ]),
  ],
  ["smb_message_echoes", new Map([["message_echoes", ECHOES]])],
]);
