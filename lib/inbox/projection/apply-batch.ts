import { setImmediate as letOthersRun } from "node:timers/promises";
import type { SqlRunner } from "@/lib/base/db/hot-sql";
import type { Services } from "@/lib/base/process/services";
import { readEvent } from "@/lib/log/messages/logged-event";
import type { Fact } from "@/lib/whatsapp/fact";
import { idKeysOf } from "../claims";
import { Draft } from "./draft";
import type { Known } from "./known";
import type { BatchRow } from "./read-batch";
import { reduce, type Entry } from "./reduce";
import { sightingsOf } from "./sightings";
import { writeDraft } from "./write-draft";

/** Parsed events then die young, which spares the collector, and deliveries go on between slices. */
const SLICE_EVENTS = 250;

export interface Batch {
  rows: BatchRow[];
  throughSeq: number;
  quietThrough: number;
}

export interface Applied {
  /** The events to raise. */
  facts: Fact[];
  cursorVersion: string;
}

function entryOf(row: BatchRow): Entry {
  const event = readEvent(row);
  return { event, sightings: sightingsOf(event) };
}

function loadFor(sql: SqlRunner, known: Known, entries: Entry[]): Promise<void> {
  const keys = new Set<string>();
  const groupIds = new Set<string>();
  for (const { event, sightings } of entries) {
    for (const { claims } of sightings) for (const key of idKeysOf(claims)) keys.add(key);
    if (event.groupId !== null) groupIds.add(event.groupId);
  }
  return known.load(sql, keys, groupIds);
}

/** Applies a batch to `known` and to the database, and moves the cursor, which the caller holds. */
export async function applyBatch(
  services: Services,
  sql: SqlRunner,
  known: Known,
  { rows, throughSeq, quietThrough }: Batch,
): Promise<Applied> {
  const draft = new Draft(known);
  const readable = rows.filter(({ data }) => data !== null);
  for (let start = 0; start < readable.length; start += SLICE_EVENTS) {
    const entries = readable.slice(start, start + SLICE_EVENTS).map(entryOf);
    await loadFor(sql, known, entries);
    reduce(draft, entries, quietThrough);
    await letOthersRun();
  }
  return { facts: draft.facts, cursorVersion: await writeDraft(services, sql, draft, throughSeq) };
}
