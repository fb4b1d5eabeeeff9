import { inChunks, type SqlRunner } from "@/lib/base/db/sql";
import { sightingsOf } from "@/lib/inbox/projection/sightings";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { textAt } from "@/lib/log/messages/loose";
import { partsOf } from "@/lib/log/messages/parts";
import type { ErasedMessage } from "@/lib/log/store/erased-messages";
import { eventsAt } from "@/lib/log/store/read";
import {
  announcementsMentioning,
  changesInGroups,
  eventsNaming,
  eventsThatMayHold,
  historyMentioning,
  unnamedEventsAbout,
  type Trace,
} from "@/lib/log/store/search";
import { fromStoredText, toStoredText, type StoredEvent } from "@/lib/log/store/stored-event";
import { cutPerson } from "@/lib/whatsapp/cut-person";
import { mentionsIn, type Mention } from "@/lib/whatsapp/mentions";
import { decodeWamid } from "@/lib/whatsapp/wamid";
import type { Person } from "./find-person";
import { idsToCut, withoutOthers } from "./shared-numbers";

export interface Traces {
  /** Events that are about the person alone. */
  own: Trace[];
  /** Events about several people, with what is left of their data. */
  shared: (Trace & { data: string })[];
  /** The person's ids and those of their messages. */
  ids: Set<string>;
  /** What Meta may post about again. */
  messages: ErasedMessage[];
}

interface Search {
  db: SqlRunner;
  workspaceId: string;
  person: Person;
  /** Only later events are looked at. */
  afterSeq: number;
}

const CHANGES_AT_ONCE = 500;

/** Null unless the message is the person's own or was sent to them alone. */
export function ownWamid({ type, groupId, wamid }: Trace): string | null {
  return groupId === null || type === "message.inbound" ? wamid : null;
}

/** One at a time, since each can be megabytes. */
async function* oneByOne(db: SqlRunner, workspaceId: string, seqs: number[]): AsyncGenerator<StoredEvent> {
  for (const seq of seqs) yield* await eventsAt(db, workspaceId, [seq]);
}

/** The person's messages that history has copies of, as the log stores their ids. */
async function wamidsInHistory({ db, workspaceId, person, afterSeq }: Search): Promise<string[]> {
  const wamids: string[] = [];
  for await (const event of oneByOne(
    db,
    workspaceId,
    await historyMentioning(db, workspaceId, person, afterSeq),
  )) {
    for (const sighting of sightingsOf(parseEvent(event)))
      if (sighting.part?.wamid && person.isSeenIn(sighting)) wamids.push(toStoredText(sighting.part.wamid));
  }
  return wamids;
}

/** Where an announcement of a new id may be, which the inbox has put in their conversation or has yet to. */
async function announcements({ db, workspaceId, person, afterSeq }: Search): Promise<number[]> {
  const unapplied = await announcementsMentioning(
    db,
    workspaceId,
    person,
    Math.max(afterSeq, person.appliedSeq),
  );
  const applied = await db.$queryRaw<{ seq: number }[]>`
    SELECT unnest(seqs)::float8 AS seq FROM messages WHERE conversation_id = ANY (ARRAY(
      SELECT id FROM conversations WHERE workspace_id = ${workspaceId}::uuid AND contact_id = ANY (${person.contacts.map(({ id }) => id)}::text[])))`;
  return [...applied.map(({ seq }) => seq), ...unapplied];
}

/** Other members' reactions to what the person wrote in groups. They hold its wamid, which encodes the person's id. */
async function reactionsTo({ db, workspaceId, afterSeq }: Search, named: Trace[]): Promise<Trace[]> {
  const written = named.filter((trace) => trace.groupId !== null && ownWamid(trace) !== null);
  if (written.length === 0) return [];
  const stemIn = (wamid: string | null): string | null => decodeWamid(wamid ?? "")?.stem ?? wamid;
  const stems = new Set(written.map(({ wamid }) => stemIn(fromStoredText(wamid))));
  const groupIds = [...new Set(written.flatMap(({ groupId }) => groupId ?? []))];
  const found: Trace[] = [];
  for (const seqs of inChunks(await changesInGroups(db, workspaceId, groupIds, afterSeq), CHANGES_AT_ONCE)) {
    for (const event of await eventsAt(db, workspaceId, seqs))
      if (partsOf(parseEvent(event)).some(({ wamid }) => stems.has(stemIn(wamid)))) found.push(event);
  }
  return found;
}

/** What is left of an event's data without the person. A body that was never understood cannot be cut. */
function remainderOf(type: string, data: string, ids: Set<string>): string | null {
  if (type !== "meta.unparsed") return cutPerson(data, ids);
  const body = Buffer.from(textAt(JSON.parse(data), "body_base64") ?? "", "base64").toString();
  const words = new Set(body.split(/[^\w.]+|\.(?!\w)/));
  return [...words].some((word) => ids.has(word)) ? null : data;
}

/** The messages that an event is no longer about once only `left` remains of its data. */
function messagesCut(stored: StoredEvent, data: string, left: string | null): Mention[] {
  const event = parseEvent(stored);
  const kept = new Set(left === null ? [] : mentionsIn({ ...event, data: left }).map(({ wamid }) => wamid));
  return mentionsIn({ ...event, data }).filter(({ wamid }) => !kept.has(wamid));
}

export async function findTraces(search: Search): Promise<Traces> {
  const { db, workspaceId, person, afterSeq } = search;
  const named = await withoutOthers(
    db,
    workspaceId,
    person,
    await eventsNaming(db, workspaceId, person, afterSeq),
  );
  const copied = await wamidsInHistory(search);
  const wamids = [...new Set([...named.flatMap((trace) => ownWamid(trace) ?? []), ...copied])];
  const unnamed = await unnamedEventsAbout(db, workspaceId, wamids);
  const reactions = await reactionsTo(search, named);
  const own = new Map([...named, ...unnamed, ...reactions].map((trace) => [trace.seq, trace]));

  const unescape = (stored: (string | null)[]): string[] => stored.flatMap((id) => fromStoredText(id) ?? []);
  const personIds = unescape([...person.waIds, ...person.userIds]);
  const ids = new Set([...personIds, ...unescape(wamids)]);
  const receipts = named.filter(({ type, groupId }) => type === "message.status" && groupId !== null);
  const messages: ErasedMessage[] = [
    ...unescape(wamids).map((wamid) => ({ wamid, personIds, isReceipt: false })),
    ...unescape(receipts.map(({ wamid }) => wamid)).map((wamid) => ({ wamid, personIds, isReceipt: true })),
  ];

  const shared: Traces["shared"] = [];
  const toRead = new Set([
    ...(await eventsThatMayHold(db, workspaceId, person, afterSeq)),
    ...(await announcements(search)),
  ]);
  for await (const event of oneByOne(
    db,
    workspaceId,
    [...toRead].filter((seq) => !own.get(seq)?.wamid),
  )) {
    const { id, seq, type, bodySeq, dedupeKey, groupId, data } = event;
    if (data === null) continue;
    const trace = { id, seq, type, bodySeq, dedupeKey, groupId, wamid: null };
    const left = own.has(seq)
      ? null
      : remainderOf(
          type,
          data,
          idsToCut(person, ids, () => [parseEvent(event)]),
        );
    if (left === data) continue;
    if (left === null) own.set(seq, trace);
    else shared.push({ ...trace, data: left });
    for (const { wamid, isReceipt } of messagesCut(event, data, left))
      messages.push({ wamid, personIds, isReceipt });
  }
  return { own: [...own.values()], shared, ids, messages };
}
