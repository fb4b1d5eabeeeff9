import { readBodies, readEvents, type EventQuery } from "@/lib/log/store/read";
import { windowStart, withinWindow, type Log } from "@/lib/log/store/retention-window";
import type { StoredEvent } from "@/lib/log/store/stored-event";

export interface EnvelopeQuery extends Omit<EventQuery, "countsRaw"> {
  includeRaw: boolean;
}

export interface EnvelopeBatch {
  /** An expired one is a stub, even before the purge has reached it. */
  events: StoredEvent[];
  more: boolean;
  /** The event's `raw` for `envelopeParts`. */
  rawOf(event: StoredEvent): Uint8Array | null | undefined;
}

/** Reads all that is needed to write a page of envelopes. */
export async function readEnvelopes(
  log: Log,
  { includeRaw, ...query }: EnvelopeQuery,
): Promise<EnvelopeBatch> {
  const { db, workspaceId } = log;
  const [read, start] = await Promise.all([
    readEvents(db, workspaceId, { ...query, countsRaw: includeRaw }),
    windowStart(log),
  ]);
  const events = read.events.map((event) => withinWindow(event, start));
  const bodies = includeRaw
    ? await readBodies(
        db,
        workspaceId,
        events.map(({ bodySeq }) => bodySeq),
      )
    : undefined;
  return { events, more: read.more, rawOf: ({ bodySeq }) => bodies && (bodies.get(bodySeq) ?? null) };
}
