import { firstSeqAt, lastSeqOf } from "@/lib/log/store/head";
import { labelsOf, oldestSeqOf } from "@/lib/log/store/read";
import { payloadExpired, windowStart, type Log } from "@/lib/log/store/retention-window";
import { scanEvents, type Match, type ReplayRequest } from "./scan-events";
import { MAX_EVENTS_PER_REPLAY, type QueuedReplay } from "./schemas";

export interface Selection {
  events: Match[];
  counts: Omit<QueuedReplay, "replay_id">;
  /** One past the last `seq` of the range. */
  endSeq: number;
  /** False if there were too many expired events to count. */
  isExact: boolean;
}

/** The matches that meet `condition`, and whether the search got to the end of the range. */
export async function findMatches(
  { db }: Log,
  request: ReplayRequest,
  [firstSeq, endSeq]: [number, number],
  condition: (match: Match) => boolean = () => true,
): Promise<{ matches: Match[]; isExact: boolean }> {
  const found = { matches: [] as Match[], isExact: true };
  for await (const { matches, nextSeq } of scanEvents(db, request, firstSeq, endSeq)) {
    found.matches.push(...matches.filter(condition));
    found.isExact = nextSeq >= endSeq;
  }
  return found;
}

/** As much of this range as one call takes. */
export async function take(
  { db }: Log,
  request: ReplayRequest,
  firstSeq: number,
  endSeq: number,
): Promise<Selection> {
  const events: Match[] = [];
  const counts: Selection["counts"] = {
    queued: 0,
    skipped_expired: 0,
    skipped_in_progress: 0,
    next_from_seq: null,
  };
  const selection = { events, counts, endSeq, isExact: true };
  for await (const { matches, nextSeq } of scanEvents(db, request, firstSeq, endSeq)) {
    for (const match of matches) {
      if (match.isErased) counts.skipped_expired++;
      else if (match.isInProgress) counts.skipped_in_progress++;
      else if (events.length < MAX_EVENTS_PER_REPLAY) counts.queued = events.push(match);
      else return { ...selection, counts: { ...counts, next_from_seq: match.seq } };
    }
    counts.next_from_seq = nextSeq < endSeq ? nextSeq : null;
  }
  return selection;
}

/** Whatever the filters and the subscription. */
async function hasContent({ db, workspaceId }: Log, firstSeq: number, endSeq: number): Promise<boolean> {
  const found = await db.$queryRaw<unknown[]>`
    SELECT seq FROM ${labelsOf(workspaceId)} e
    WHERE seq >= ${firstSeq}::bigint AND seq < ${endSeq}::bigint AND NOT "isErased" ORDER BY seq DESC LIMIT 1`;
  return found.length > 0;
}

/** The events that one call takes, and the counts of those that it passes over. */
export async function selectEvents(log: Log, request: ReplayRequest): Promise<Selection> {
  const { from, to, from_seq, to_seq } = request.filters;
  const seqAt = (time: Date): Promise<number> => firstSeqAt(log.db, log.workspaceId, time);
  const start = await windowStart(log);
  const firstKept = await seqAt(start);
  const firstSeq = Math.max(from_seq ?? 1, from ? await seqAt(from) : 1);
  const endSeq = Math.min(
    (to_seq ?? Infinity) + 1,
    request.pin?.endSeq ?? Infinity,
    to ? await seqAt(to) : (await lastSeqOf(log.db, log.workspaceId)) + 1,
  );

  const firstInWindow = Math.max(firstSeq, firstKept);
  const selection = await take(log, request, firstInWindow, endSeq);
  const { counts } = selection;
  if (firstSeq < firstKept) {
    const oldestStub = (await oldestSeqOf(log.db, log.workspaceId)) ?? firstKept;
    const expired = await findMatches(log, request, [
      Math.max(firstSeq, oldestStub),
      Math.min(firstKept, endSeq),
    ]);
    counts.skipped_expired += expired.matches.length;
    selection.isExact = expired.isExact;
  }
  // The next call would be refused, as a range of nothing but stubs.
  if (counts.next_from_seq !== null && !(await hasContent(log, counts.next_from_seq, endSeq))) {
    counts.next_from_seq = null;
    selection.isExact = false;
  }
  const endsBeforeWindow = (to && to <= start) || (to_seq && to_seq < firstKept);
  const allExpired = firstSeq < endSeq && !(await hasContent(log, firstInWindow, endSeq));
  if (endsBeforeWindow || allExpired) {
    throw payloadExpired(
      `Everything in this range has expired or been erased. Events are kept from ${start.toISOString()} on.`,
      { skipped_expired: counts.skipped_expired, window_starts_at: start.toISOString() },
    );
  }
  return selection;
}
