import type { Transaction } from "@/lib/base/db/database";
import { Prisma, type Event as EventRow } from "@/lib/base/db/generated/client";
import { toStoredText } from "@/lib/log/events/stored-text";
import { fromStoredText, readEvent } from "@/lib/log/messages/logged-event";
import { textAt } from "@/lib/log/messages/loose";
import { partsOf } from "@/lib/log/messages/parts";
import { cutPerson } from "./cut-person";
import type { Person } from "./find-person";

const { sql, join } = Prisma;

export interface Trace {
  id: string;
  seq: bigint;
  bodySeq: bigint | null;
  dedupeKey: string | null;
  groupId: string | null;
  /** Null unless the message is the person's own or was sent to them alone. */
  wamid: string | null;
}

export interface Traces {
  /** Events that are about the person alone. */
  own: Trace[];
  /** Events about several people, with what is left of their data. */
  shared: (Trace & { data: Buffer })[];
  /** The person's ids and those of their messages. */
  ids: Set<string>;
}

const COLUMNS = sql`id, seq, body_seq AS "bodySeq", dedupe_key AS "dedupeKey", group_id AS "groupId",
  CASE WHEN group_id IS NULL OR type = 'message.inbound' THEN wamid END AS wamid`;

/** Every type but `contact.*`, `conversation.*` and `message.*`, which name their person in the envelope. */
const OTHER_TYPES = [
  sql`type < 'contact.'`,
  sql`type >= 'contact/' AND type < 'conversation.'`,
  sql`type >= 'conversation/' AND type < 'message.'`,
  sql`type >= 'message/'`,
];

/** SQL for "the bytes in `column` hold one of the person's ids". */
export function mentions(column: Prisma.Sql, { waIds, userIds }: Person): Prisma.Sql {
  const tests = [...waIds, ...userIds].map((id) => sql`position(${Buffer.from(id)}::bytea IN ${column}) > 0`);
  return sql`(${join(tests, " OR ")})`;
}

/** One at a time, since each can be megabytes. */
async function* eventsAt(db: Transaction, workspaceId: string, seqs: Prisma.Sql): AsyncGenerator<EventRow> {
  for (const { seq } of await db.$queryRaw<{ seq: bigint }[]>(seqs))
    yield db.event.findUniqueOrThrow({ where: { workspaceId_seq: { workspaceId, seq } } });
}

/** The person's messages that history has copies of, as the log stores their ids. */
async function wamidsInHistory(db: Transaction, workspaceId: string, person: Person): Promise<string[]> {
  const isAmong = (ids: string[], id: string | null): boolean =>
    id !== null && ids.includes(toStoredText(id));
  const seqs = sql`
    SELECT seq FROM events
    WHERE workspace_id = ${workspaceId}::uuid AND type = 'history.synced' AND ${mentions(sql`data`, person)}`;
  const wamids: string[] = [];
  for await (const event of eventsAt(db, workspaceId, seqs)) {
    for (const { party, wamid } of partsOf(readEvent(event))) {
      if (wamid !== null && (isAmong(person.waIds, party.waId) || isAmong(person.userIds, party.userId)))
        wamids.push(toStoredText(wamid));
    }
  }
  return wamids;
}

async function findOwn(
  db: Transaction,
  workspaceId: string,
  person: Person,
): Promise<{ traces: Trace[]; wamids: string[] }> {
  const { waIds, userIds } = person;
  const named = await db.$queryRaw<Trace[]>`
    SELECT ${COLUMNS} FROM events
    WHERE workspace_id = ${workspaceId}::uuid AND (wa_id = ANY (${waIds}::text[]) OR user_id = ANY (${userIds}::text[]))`;
  const copied = await wamidsInHistory(db, workspaceId, person);
  const wamids = [...new Set([...named.flatMap(({ wamid }) => wamid ?? []), ...copied])];
  const aboutTheirMessages = await db.$queryRaw<Trace[]>`
    SELECT ${COLUMNS} FROM events
    WHERE wamid = ANY (${wamids}::text[]) AND workspace_id = ${workspaceId}::uuid AND wa_id IS NULL AND user_id IS NULL`;
  return { traces: [...named, ...aboutTheirMessages], wamids };
}

/** What is left of an event's data without the person. A body that was never understood cannot be cut. */
function remainderOf(type: string, data: Buffer, ids: Set<string>, person: Person): Buffer | null {
  if (type !== "meta.unparsed") return cutPerson(data, ids);
  const body = Buffer.from(textAt(JSON.parse(data.toString()), "body_base64") ?? "", "base64").toString();
  const words = new Set(body.split(/[^\w.]+|\.(?!\w)/));
  return [...person.waIds, ...person.userIds].some((id) => words.has(id)) ? null : data;
}

export async function findTraces(db: Transaction, workspaceId: string, person: Person): Promise<Traces> {
  const { traces, wamids } = await findOwn(db, workspaceId, person);
  const own = new Map(traces.map((trace) => [trace.seq, trace]));
  const stored = [...person.waIds, ...person.userIds, ...wamids];
  const ids = new Set(stored.flatMap((id) => fromStoredText(id) ?? []));

  const searches = [...OTHER_TYPES, sql`group_id IS NOT NULL`].map(
    (among) => sql`
      SELECT seq FROM events WHERE workspace_id = ${workspaceId}::uuid AND ${among} AND data IS NOT NULL
        AND (type = 'meta.unparsed' OR ${mentions(sql`data`, person)})`,
  );
  // Outside a thread, nothing but its wamid need tell whose a message is.
  const looseHistory = sql`
    SELECT seq FROM events WHERE workspace_id = ${workspaceId}::uuid AND type = 'history.synced' AND wamid IS NULL
      AND position('"threads":'::bytea IN data) = 0`;
  const shared: Traces["shared"] = [];
  const seqs = sql`${join([...searches, looseHistory], " UNION ")} EXCEPT SELECT unnest(${[...own.keys()]}::bigint[])`;
  for await (const event of eventsAt(db, workspaceId, seqs)) {
    const { id, seq, bodySeq, dedupeKey, groupId } = event;
    const trace = { id, seq, bodySeq, dedupeKey, groupId, wamid: null };
    const data = Buffer.from(event.data ?? []);
    const left = remainderOf(event.type, data, ids, person);
    if (left === null) own.set(seq, trace);
    else if (left !== data) shared.push({ ...trace, data: left });
  }
  return { own: [...own.values()], shared, ids };
}
