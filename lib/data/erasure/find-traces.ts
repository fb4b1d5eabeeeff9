import type { SqlRunner } from "@/lib/base/db/sql";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { textAt } from "@/lib/log/messages/loose";
import { partsOf } from "@/lib/log/messages/parts";
import { eventsAt } from "@/lib/log/store/read";
import {
  eventsNaming,
  eventsThatMayHold,
  historyMentioning,
  unnamedEventsAbout,
  type Trace,
} from "@/lib/log/store/search";
import { fromStoredText, toStoredText, type StoredEvent } from "@/lib/log/store/stored-event";
import { cutPerson } from "./cut-person";
import type { Person } from "./find-person";

export interface Traces {
  /** Events that are about the person alone. */
  own: Trace[];
  /** Events about several people, with what is left of their data. */
  shared: (Trace & { data: string })[];
  /** The person's ids and those of their messages. */
  ids: Set<string>;
}

/** Null unless the message is the person's own or was sent to them alone. */
export function ownWamid({ type, groupId, wamid }: Trace): string | null {
  return groupId === null || type === "message.inbound" ? wamid : null;
}

/** One at a time, since each can be megabytes. */
async function* oneByOne(db: SqlRunner, workspaceId: string, seqs: number[]): AsyncGenerator<StoredEvent> {
  for (const seq of seqs) yield* await eventsAt(db, workspaceId, [seq]);
}

/** The person's messages that history has copies of, as the log stores their ids. */
async function wamidsInHistory(db: SqlRunner, workspaceId: string, person: Person): Promise<string[]> {
  const isAmong = (ids: string[], id: string | null): boolean =>
    id !== null && ids.includes(toStoredText(id));
  const wamids: string[] = [];
  for await (const event of oneByOne(db, workspaceId, await historyMentioning(db, workspaceId, person))) {
    for (const { party, wamid } of partsOf(parseEvent(event))) {
      if (wamid !== null && (isAmong(person.waIds, party.waId) || isAmong(person.userIds, party.userId)))
        wamids.push(toStoredText(wamid));
    }
  }
  return wamids;
}

/** What is left of an event's data without the person. A body that was never understood cannot be cut. */
function remainderOf(type: string, data: string, ids: Set<string>, person: Person): string | null {
  if (type !== "meta.unparsed") return cutPerson(data, ids);
  const body = Buffer.from(textAt(JSON.parse(data), "body_base64") ?? "", "base64").toString();
  const words = new Set(body.split(/[^\w.]+|\.(?!\w)/));
  return [...person.waIds, ...person.userIds].some((id) => words.has(id)) ? null : data;
}

export async function findTraces(db: SqlRunner, workspaceId: string, person: Person): Promise<Traces> {
  const named = await eventsNaming(db, workspaceId, person);
  const copied = await wamidsInHistory(db, workspaceId, person);
  const wamids = [...new Set([...named.flatMap((trace) => ownWamid(trace) ?? []), ...copied])];
  const unnamed = await unnamedEventsAbout(db, workspaceId, wamids);
  const own = new Map([...named, ...unnamed].map((trace) => [trace.seq, trace]));
  const ids = new Set(
    [...person.waIds, ...person.userIds, ...wamids].flatMap((id) => fromStoredText(id) ?? []),
  );

  const shared: Traces["shared"] = [];
  const others = (await eventsThatMayHold(db, workspaceId, person)).filter((seq) => !own.has(seq));
  for await (const { id, seq, type, bodySeq, dedupeKey, groupId, data } of oneByOne(
    db,
    workspaceId,
    others,
  )) {
    if (data === null) continue;
    const trace = { id, seq, type, bodySeq, dedupeKey, groupId, wamid: null };
    const left = remainderOf(type, data, ids, person);
    if (left === null) own.set(seq, trace);
    else if (left !== data) shared.push({ ...trace, data: left });
  }
  return { own: [...own.values()], shared, ids };
}
