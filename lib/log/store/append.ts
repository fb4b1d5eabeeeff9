import { hash as digest, randomUUID } from "node:crypto";
import type { Counter } from "@/lib/base/counting/counter";
import { NOBODY } from "@/lib/base/counting/measures";
import { Columns } from "@/lib/base/db/columns";
import { empty, milliseconds, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { newId } from "@/lib/base/ids";
import type { Vault } from "@/lib/base/vault";
import type { Fact } from "@/lib/whatsapp/fact";
import { addingMarks, withoutErased, type Loss, type Mark } from "./erased-messages";
import type { Head } from "./head";
import { NO_IDS, packJson, packKey } from "./packing";
import { IS_HIDDEN, SMALL_BODY_BYTES } from "./read";
import { storedIdentifiers, toStoredText, type StoredEvent } from "./stored-event";

/** Facts that arrived together. A fact is one thing that Meta's POST says, and becomes an event unless it is a repeat. */
export interface Arrival {
  sourceId: string | null;
  receivedAt: Date;
  /** The envelopes' `raw`. It is stored only if one of the facts is new. */
  raw: Buffer | null;
  facts: Fact[];
  /** The span in which they arrived, if traces are on. */
  traceparent?: string;
  sample?: { onlyEndpointId: string | null };
}

interface Candidate {
  arrival: Arrival;
  fact: Fact;
  times: number;
}

interface Known {
  hash: string;
  seq: number;
  createdAt: number;
  /** In whole or in part. */
  isErased: boolean;
}

export interface NewEvent extends StoredEvent {
  workspaceId: string;
  hash: string;
  timesReceived: number;
  packedKey: string | null;
  packedData: string;
  dataSize: number;
  /** A small POST that says nothing else lies in its event's row, which spares it one in `bodies`. */
  packedRaw: string | null;
  rawSize: number | null;
  traceparent: string | null;
}

interface NewBody {
  workspaceId: string;
  seq: number;
  /** How many of its facts made no event from it. */
  repeats: number;
  packed: string;
  size: number;
}

interface Repeat {
  workspaceId: string;
  seq: number;
  times: number;
}

/** One log's share of a commit. Nothing is written until it is given to `appending`. */
export interface Append {
  events: NewEvent[];
  bodies: NewBody[];
  repeats: Repeat[];
  marks: Mark[];
}

const BODIES = new Columns<NewBody>({
  workspaceId: "uuid",
  seq: "int8",
  repeats: "int8",
  packed: "bytea",
  size: "int8",
});
const REPEATS = new Columns<Repeat>({ workspaceId: "uuid", seq: "int8", times: "int8" });
const LAST_EVENTS = new Columns<Pick<NewEvent, "workspaceId" | "seq" | "createdAt">>({
  workspaceId: "uuid",
  seq: "int8",
  createdAt: "timestamptz",
});
const EVENTS = new Columns<Omit<NewEvent, "data" | "dedupeKey">>({
  workspaceId: "uuid",
  createdAt: "timestamptz",
  id: "text",
  seq: "int8",
  type: "text",
  hash: "uuid",
  timesReceived: "int8",
  receivedAt: "timestamptz",
  sourceId: "text",
  bodySeq: "int8",
  isTest: "boolean",
  onlyEndpointId: "uuid",
  phoneNumberId: "text",
  wabaId: "text",
  wamid: "text",
  waId: "text",
  userId: "text",
  groupId: "text",
  packedKey: "text",
  packedData: "bytea",
  dataSize: "int8",
  packedRaw: "bytea",
  rawSize: "int8",
  traceparent: "text",
});

/** The arrivals' facts by the hash of their dedupe keys, each once. */
export function distinctFacts(
  vault: Vault,
  workspaceId: string,
  arrivals: Arrival[],
): Map<string, Candidate> {
  // Half of a digest cannot be extended, so a secret prefix keys it as well as an HMAC would, and costs less.
  const prefix = vault.keyFor("dedupe keys").toString("hex") + workspaceId;
  const candidates = new Map<string, Candidate>();
  for (const arrival of arrivals) {
    for (const fact of arrival.facts) {
      const key = fact.isRaised ? randomUUID() : toStoredText(fact.dedupeKey);
      const hash = digest("sha256", prefix + key).slice(0, 32);
      const seen = candidates.get(hash);
      if (seen) seen.times++;
      else candidates.set(hash, { arrival, fact, times: 1 });
    }
  }
  return candidates;
}

/** Which of these facts their logs already have. A hash names its workspace. Run it after `lockHeads`, so that it sees all that came before. */
export function findKnown(db: SqlRunner, hashes: string[]): Promise<Known[]> {
  return db.$queryRaw`
    SELECT replace(dedupe_hash::text, '-', '') AS hash, seq::float8, ${milliseconds("created_at")} AS "createdAt",
      data IS NULL OR is_redacted OR ${IS_HIDDEN} AS "isErased"
    FROM events e WHERE dedupe_hash = ANY (${`{${hashes.join()}}`}::text::uuid[])`;
}

function numberEvents(
  fresh: Map<string, Candidate>,
  keepOf: (raw: Buffer, arrival: Arrival) => Buffer,
  { workspaceId, lastSeq }: Head,
  createdAt: Date,
): { events: NewEvent[]; bodies: NewBody[] } {
  const bodies = new Map<Arrival, NewBody>();
  const events = [...fresh].map(([hash, { arrival, fact, times }], index): NewEvent => {
    const { raw, facts, receivedAt, sourceId, sample } = arrival;
    const seq = lastSeq + index + 1;
    const kept = raw && !bodies.has(arrival) ? keepOf(raw, arrival) : null;
    const ownRaw = kept && facts.length === 1 && kept.length <= SMALL_BODY_BYTES ? kept : null;
    if (kept && !ownRaw) {
      const packed = packJson(kept.toString(), NO_IDS);
      bodies.set(arrival, { workspaceId, seq, repeats: facts.length, packed, size: kept.length });
    }
    const body = bodies.get(arrival);
    if (body) body.repeats--;
    const id = newId("evt", createdAt);
    const ids = storedIdentifiers(fact, id);
    // Spelt out, since a spread or `Object.assign` of this many fields gives a slow object in Node 20.
    return {
      workspaceId,
      phoneNumberId: ids.phoneNumberId,
      wabaId: ids.wabaId,
      wamid: ids.wamid,
      waId: ids.waId,
      userId: ids.userId,
      groupId: ids.groupId,
      dedupeKey: ids.dedupeKey,
      data: fact.data,
      packedKey: packKey(ids),
      packedData: packJson(fact.data, ids),
      dataSize: Buffer.byteLength(fact.data),
      packedRaw: ownRaw && packJson(ownRaw.toString(), ids),
      rawSize: ownRaw && ownRaw.length,
      createdAt,
      id,
      seq,
      type: fact.type,
      hash,
      timesReceived: times,
      receivedAt,
      sourceId,
      bodySeq: ownRaw ? seq : (body?.seq ?? null),
      isTest: sample !== undefined,
      onlyEndpointId: sample?.onlyEndpointId ?? null,
      traceparent: arrival.traceparent ?? null,
    };
  });
  return { events, bodies: [...bodies.values()] };
}

export interface Appending {
  /** Locked by the caller. */
  head: Head;
  candidates: Map<string, Candidate>;
  /** May hold those of other logs too. */
  known: Known[];
  losses: Map<Fact, Loss>;
  now: Date;
}

/** Numbers the facts that are new, and counts the repeats. News of an erased message counts as a repeat. */
export function planAppend({ head, candidates, known, losses, now }: Appending, counter: Counter): Append {
  const { workspaceId } = head;
  const fresh = new Map(candidates);
  const erasedKeys = new Set<string>();
  const repeats = known
    .filter(({ hash }) => candidates.has(hash))
    .map(({ hash, seq, createdAt, isErased }) => {
      const { fact, times } = candidates.get(hash) as Candidate;
      fresh.delete(hash);
      if (isErased) erasedKeys.add(fact.dedupeKey);
      counter.add(NOBODY, createdAt, "duplicates", times);
      return { workspaceId, seq, times };
    });
  for (const [hash, candidate] of losses.size > 0 ? fresh : []) {
    const { fact, times } = candidate;
    const data = losses.get(fact)?.data;
    if (data) fresh.set(hash, { ...candidate, fact: { ...fact, data } });
    if (data !== null) continue;
    fresh.delete(hash);
    erasedKeys.add(fact.dedupeKey);
    counter.add(NOBODY, now.getTime(), "duplicates", times);
  }
  // What was erased can come in one POST with something new.
  const keepOf = (raw: Buffer, arrival: Arrival): Buffer => withoutErased(raw, arrival, erasedKeys, losses);
  const marks = [...losses.values()].flatMap((loss) =>
    loss.marks.map((mark) => ({ workspaceId, seq: head.lastSeq, mark })),
  );
  // Another process's clock may be ahead of this one, and time must not go backwards in the log.
  const createdAt = head.lastEventAt && head.lastEventAt > now ? head.lastEventAt : now;
  const { events, bodies } = numberEvents(fresh, keepOf, head, createdAt);
  const copies = events.reduce((sum, { timesReceived }) => sum + timesReceived - 1, 0);
  counter.add(NOBODY, createdAt.getTime(), "received", events.length);
  counter.add(NOBODY, createdAt.getTime(), "duplicates", copies);

  return { events, bodies, repeats, marks };
}

function addingBodies(bodies: NewBody[]): Sql {
  return sql`
    INSERT INTO bodies (workspace_id, seq, has_repeats, bytes, size)
    SELECT "workspaceId", seq, repeats > 0, packed, size FROM ${BODIES.of(bodies)} body`;
}

function countingRepeats(repeats: Repeat[]): Sql {
  return sql`
    INSERT INTO repeats AS held (workspace_id, seq, times) SELECT * FROM ${REPEATS.of(repeats)} repeat
    ON CONFLICT (workspace_id, seq) DO UPDATE SET times = held.times + excluded.times`;
}

/** Clauses for a WITH, which write these appends. Each is to another log. */
export function appending(appends: Append[]): Sql {
  const repeats = appends.flatMap((append) => append.repeats);
  const marks = appends.flatMap((append) => append.marks);
  const bodies = appends.flatMap((append) => append.bodies);
  return sql`
    moved AS (
      UPDATE log_heads SET last_seq = last.seq, last_event_at = last."createdAt", has_news = TRUE
      FROM ${LAST_EVENTS.of(appends.flatMap(({ events }) => events.slice(-1)))} last WHERE workspace_id = last."workspaceId"
    ),
    new_events AS (
      INSERT INTO events (workspace_id, created_at, id, seq, type, dedupe_hash, times_received, received_at, source_id, body_seq,
        is_test, only_endpoint_id, phone_number_id, waba_id, wamid, wa_id, user_id, group_id, dedupe_key,
        data, data_size, raw, raw_size, traceparent)
      SELECT * FROM ${EVENTS.of(appends.flatMap(({ events }) => events))} event
    )
    ${bodies.length > 0 ? sql`, new_bodies AS (${addingBodies(bodies)})` : empty}
    ${repeats.length > 0 ? sql`, repeated AS (${countingRepeats(repeats)})` : empty}
    ${marks.length > 0 ? sql`, marked AS (${addingMarks(marks)})` : empty}`;
}
