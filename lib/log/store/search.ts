import { inChunks, join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { unpackKey } from "./packing";
import { IS_HIDDEN } from "./read";
import type { StoredEvent } from "./stored-event";

// Finding a person in the log. Ids are given as the log stores them, and stubs and hidden events are never found.
// Content is searched as it is packed, so nothing that is looked for here may be part of a phrase in `phrases.ts`.

/** Where an event is, and what else it can be found by. */
export type Trace = Pick<StoredEvent, "id" | "seq" | "type" | "bodySeq" | "dedupeKey" | "wamid" | "groupId">;

export interface PersonIds {
  waIds: string[];
  userIds: string[];
}

/** A person can have a million events, and reading them at once would stall the process. */
const PAGE = 5000;

const TRACE_COLUMNS = sql`id, seq::float8, type, body_seq::float8 AS "bodySeq", dedupe_key AS "dedupeKey", wamid, group_id AS "groupId"`;

function unpacked(trace: Trace): Trace {
  return Object.assign(trace, { dedupeKey: unpackKey(trace) });
}

/** Every type but `contact.*`, `conversation.*` and `message.*`, which name their person in the envelope. */
const OTHER_TYPES = [
  sql`type < 'contact.'`,
  sql`type >= 'contact/' AND type < 'conversation.'`,
  sql`type >= 'conversation/' AND type < 'message.'`,
  sql`type >= 'message/'`,
];

/** SQL for "the bytes in `column` hold one of the person's ids". */
export function mentions(column: Sql, { waIds, userIds }: PersonIds): Sql {
  const tests = [...waIds, ...userIds].map((id) => sql`position(${Buffer.from(id)}::bytea IN ${column}) > 0`);
  return sql`(${join(tests, " OR ")})`;
}

function shownIn(workspaceId: string, afterSeq: number): Sql {
  return sql`events e WHERE workspace_id = ${workspaceId}::uuid AND e.seq > ${afterSeq}::bigint AND data IS NOT NULL AND NOT ${IS_HIDDEN}`;
}

async function seqsOf(db: SqlRunner, query: Sql): Promise<number[]> {
  return (await db.$queryRaw<{ seq: bigint }[]>(query)).map(({ seq }) => Number(seq));
}

/** The events after `afterSeq` whose envelope names the person. */
export async function eventsNaming(
  db: SqlRunner,
  workspaceId: string,
  { waIds, userIds }: PersonIds,
  afterSeq: number,
): Promise<Trace[]> {
  const found = new Map<number, Trace>();
  for (const named of [
    ...waIds.map((id) => sql`wa_id = ${id}`),
    ...userIds.map((id) => sql`user_id = ${id}`),
  ]) {
    for (let from: number | undefined = afterSeq; from !== undefined;) {
      const page: Trace[] = await db.$queryRaw`
        SELECT ${TRACE_COLUMNS} FROM ${shownIn(workspaceId, from)} AND ${named} ORDER BY e.seq LIMIT ${PAGE}`;
      for (const trace of page) found.set(trace.seq, unpacked(trace));
      from = page[PAGE - 1]?.seq;
    }
  }
  return [...found.values()];
}

/** The events that are about one of these messages and name nobody. */
export async function unnamedEventsAbout(
  db: SqlRunner,
  workspaceId: string,
  wamids: string[],
): Promise<Trace[]> {
  const pages: Trace[][] = [];
  for (const some of inChunks(wamids, PAGE)) {
    pages.push(
      await db.$queryRaw`
      SELECT ${TRACE_COLUMNS} FROM unnest(${some}::text[]) wanted, LATERAL (SELECT * FROM events WHERE wamid = wanted OFFSET 0) e
      WHERE workspace_id = ${workspaceId}::uuid AND wa_id IS NULL AND user_id IS NULL AND NOT ${IS_HIDDEN}`,
    );
  }
  return pages.flat().map(unpacked);
}

export function historyMentioning(
  db: SqlRunner,
  workspaceId: string,
  person: PersonIds,
  afterSeq: number,
): Promise<number[]> {
  return seqsOf(
    db,
    sql`SELECT seq FROM ${shownIn(workspaceId, afterSeq)} AND type = 'history.synced' AND ${mentions(sql`data`, person)}`,
  );
}

/** The events that may hold something of the person without naming them in the envelope. */
export function eventsThatMayHold(
  db: SqlRunner,
  workspaceId: string,
  person: PersonIds,
  afterSeq: number,
): Promise<number[]> {
  const searches = [...OTHER_TYPES, sql`group_id IS NOT NULL`].map(
    (among) => sql`
      SELECT seq FROM ${shownIn(workspaceId, afterSeq)} AND ${among} AND (type = 'meta.unparsed' OR ${mentions(sql`data`, person)})`,
  );
  // Outside a thread, nothing but its wamid need tell whose a message is.
  const looseHistory = sql`
    SELECT seq FROM ${shownIn(workspaceId, afterSeq)} AND type = 'history.synced' AND wamid IS NULL AND position('"threads":'::bytea IN data) = 0`;
  return seqsOf(db, join([...searches, looseHistory], " UNION "));
}

/** The system messages that give one of the person's ids, as a former or a new one. Their envelope may name nobody. */
export function announcementsMentioning(
  db: SqlRunner,
  workspaceId: string,
  person: PersonIds,
  afterSeq: number,
): Promise<number[]> {
  return seqsOf(
    db,
    sql`SELECT seq FROM ${shownIn(workspaceId, afterSeq)} AND type = 'message.inbound'
      AND position('"system":'::bytea IN data) > 0 AND ${mentions(sql`data`, person)}`,
  );
}

/** The edits, revokes and reactions in these groups. */
export function changesInGroups(
  db: SqlRunner,
  workspaceId: string,
  groupIds: string[],
  afterSeq: number,
): Promise<number[]> {
  return seqsOf(
    db,
    sql`SELECT seq FROM ${shownIn(workspaceId, afterSeq)} AND group_id = ANY (${groupIds}::text[]) AND position('message_id"'::bytea IN data) > 0`,
  );
}

/** A subquery for the `seq`s of these groups' events. */
export function seqsInGroups(workspaceId: string, groupIds: string[]): Sql {
  return sql`(SELECT seq FROM events WHERE workspace_id = ${workspaceId}::uuid AND group_id = ANY (${groupIds}::text[]))`;
}

/** The POSTs after `afterSeq` that mention the person and hold a repeat, at which no event of theirs need point. */
export function bodiesRepeating(
  db: SqlRunner,
  workspaceId: string,
  person: PersonIds,
  afterSeq: number,
): Promise<number[]> {
  return seqsOf(
    db,
    sql`SELECT seq FROM bodies
      WHERE workspace_id = ${workspaceId}::uuid AND has_repeats AND seq > ${afterSeq}::bigint AND ${mentions(sql`bytes`, person)}`,
  );
}
