import { Prisma } from "@/lib/base/db/generated/client";
import { lastSeqOf } from "@/lib/log/events/check-since";
import { payloadExpired, windowStart, type Log } from "@/lib/log/events/retention-window";
import { firstSeqAt } from "@/lib/log/events/seq-at";
import { matchingEvents, type Match, type ReplayRequest } from "./matching-events";
import { MAX_COUNTED, MAX_EVENTS_PER_REPLAY, type QueuedReplay } from "./schemas";

export interface Selection {
  events: Match[];
  counts: Omit<QueuedReplay, "replay_id">;
  /** One past the last `seq` of the range. */
  endSeq: number;
}

/** Counts the rows of `matchingEvents` that meet `where`, up to `MAX_COUNTED`. */
export async function countMatches(
  { db }: Log,
  matches: Prisma.Sql,
  where = Prisma.sql`TRUE`,
): Promise<number> {
  const [row] = await db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int AS count FROM (SELECT FROM (${matches}) matches WHERE ${where} LIMIT ${MAX_COUNTED}) counted`;
  return row?.count ?? 0;
}

async function take(
  { db }: Log,
  request: ReplayRequest,
  firstSeq: number,
  endSeq: number,
): Promise<Selection> {
  const limit = MAX_EVENTS_PER_REPLAY + 1;
  const events: Match[] = [];
  const counts: Selection["counts"] = {
    queued: 0,
    skipped_expired: 0,
    skipped_in_progress: 0,
    next_from_seq: null,
  };
  for (let from = firstSeq; from < endSeq && counts.next_from_seq === null;) {
    const matches = await db.$queryRaw<Match[]>`${matchingEvents(request, from, endSeq)} LIMIT ${limit}`;
    for (const match of matches) {
      if (match.isErased) counts.skipped_expired++;
      else if (match.isInProgress) counts.skipped_in_progress++;
      else if (events.length < MAX_EVENTS_PER_REPLAY) counts.queued = events.push(match);
      else {
        counts.next_from_seq = Number(match.seq);
        break;
      }
    }
    from = matches.length < limit ? endSeq : Number(matches.at(-1)?.seq) + 1;
  }
  return { events, counts, endSeq };
}

/** Whatever the filters and the subscription. */
async function hasContent({ db, workspaceId }: Log, firstSeq: number, endSeq: number): Promise<boolean> {
  const event = await db.event.findFirst({
    where: { workspaceId, seq: { gte: firstSeq, lt: endSeq }, data: { not: null } },
    orderBy: { seq: "desc" },
    select: { seq: true },
  });
  return event !== null;
}

/** The events that one call takes, and the counts of those that it passes over. */
export async function selectEvents(log: Log, request: ReplayRequest): Promise<Selection> {
  const { from, to, from_seq, to_seq } = request.filters;
  const seqAt = (time: Date): Promise<number> => firstSeqAt(log.db, log.workspaceId, time);
  const start = await windowStart(log);
  const firstKept = await seqAt(start);
  const firstSeq = Math.max(from_seq ?? 1, from ? await seqAt(from) : 1);
  const endSeq = Math.min((to_seq ?? Infinity) + 1, to ? await seqAt(to) : (await lastSeqOf(log)) + 1);

  const firstInWindow = Math.max(firstSeq, firstKept);
  const selection = await take(log, request, firstInWindow, endSeq);
  const { counts } = selection;
  if (firstSeq < firstKept)
    counts.skipped_expired += await countMatches(
      log,
      matchingEvents(request, firstSeq, Math.min(firstKept, endSeq)),
    );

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
