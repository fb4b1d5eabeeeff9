// Meta can spell one message's id in two ways, on the person's phone number or on their user id. It documents neither.
// After "wamid." comes base64 of these bytes, where <x> is 0x18, a length and that many bytes:
//
//   1c <peer> 15 KIND 00   11 or 12   <key>   [1c <member> 15 KIND 00]   00
//
// The peer is the person, or a group, which then names the member. 11 is for what the business sent.

export interface DecodedWamid {
  /** What all spellings of the id share. Another person's message can have the same. */
  stem: string;
  /** The phone number or user id that this spelling is built on. Null in a group, if it names no member. */
  personId: string | null;
  isInGroup: boolean;
}

const PREFIX = "wamid.";
const PHONE_KIND = "\x02";
const GROUP_KIND = "\x08";
const USER_ID_KIND = "\x14";

/** Undefined for an id of any other make, which can only be compared whole. */
export function decodeWamid(wamid: string): DecodedWamid | undefined {
  if (!wamid.startsWith(`${PREFIX}HB`)) return undefined;
  const encoded = wamid.slice(PREFIX.length);
  const buffer = Buffer.from(encoded, "base64");
  // Node passes over what is not base64, which would make two different ids alike.
  if (buffer.toString("base64") !== encoded) return undefined;

  const bytes = buffer.toString("latin1");
  let at = 0;
  const take = (length: number): string => bytes.slice(at, (at += length));
  const text = (): string | undefined => (take(1) === "\x18" ? take(take(1).charCodeAt(0) || 0) : undefined);
  const party = (): { id: string; kind: string } | undefined => {
    const id = take(1) === "\x1c" ? text() : undefined;
    const [mark, kind = "", end] = take(3);
    return id && mark === "\x15" && end === "\0" ? { id, kind } : undefined;
  };

  const peer = party();
  const direction = take(1);
  const key = text();
  if (!peer || !key || (direction !== "\x11" && direction !== "\x12")) return undefined;
  const isInGroup = peer.kind === GROUP_KIND;
  const person = isInGroup ? (bytes[at] === "\x1c" ? party() : null) : peer;
  if (person === undefined || bytes.slice(at) !== "\0") return undefined;
  return {
    stem: JSON.stringify([isInGroup ? peer.id : null, direction, key]),
    personId: person?.id ?? null,
    isInGroup,
  };
}

/** The id as Meta would spell it on each of the person's other ids. There are none for a message in a group. */
export function otherSpellingsOf(wamid: string, personIds: string[]): string[] {
  const decoded = decodeWamid(wamid);
  if (!decoded?.personId || personIds.every((id) => id === decoded.personId) || decoded.isInGroup) return [];
  const peer = (id: string, kind: string): string =>
    `\x1c\x18${String.fromCharCode(id.length)}${id}\x15${kind}\0`;
  const rest = Buffer.from(wamid.slice(PREFIX.length), "base64").subarray(
    peer(decoded.personId, PHONE_KIND).length,
  );
  return [...new Set(personIds)]
    .filter((id) => id !== decoded.personId)
    .map((id) => Buffer.from(peer(id, id.includes(".") ? USER_ID_KIND : PHONE_KIND), "latin1"))
    .map((start) => PREFIX + Buffer.concat([start, rest]).toString("base64"));
}
