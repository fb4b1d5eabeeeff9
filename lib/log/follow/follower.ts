import { empty, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { eventsAt, readEvents, type Stretch } from "@/lib/log/store/read";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { appliedSeqOf, isCursor, type CursorKey } from "./cursor";
import { isFaultOfContent, leaveOut } from "./left-out";

export interface FollowedBatch {
  workspaceId: string;
  /** In order of `seq`, without stubs. */
  events: StoredEvent[];
  /** The part of the log that the cursor passes, with the events that were not wanted. */
  stretch: Stretch;
  /** Events up to here were applied before a rebuild, and must have no effect outside the follower's own tables. */
  quietThrough: number;
  /** The cursor's version before and after this batch. Each writer changes it, so it tells whether a cache still holds. */
  versions: { before: string; after: string };
}

/**
 * Something that is derived from the log, off Meta's path, such as the inbox. Its changes commit with its cursor,
 * so each event is applied exactly once. An event that it fails on is recorded and passed over, and may be given
 * to it later, out of order.
 */
export interface Follower {
  name: string;
  /**
   * It follows only the logs for which `startFollowing` was called, from that moment on, and costs the others nothing.
   * Otherwise it follows every log from its start.
   */
  isOptIn?: boolean;
  /**
   * The name of a follower whose tables it reads. It is given only the events which that one has applied, and while it
   * keeps up, the very batches that that one has read.
   */
  after?: string;
  /** Event types, or families such as `message.*`. Events of other types may then be passed over unread. */
  wants?(db: SqlRunner, workspaceId: string): Promise<string[]>;
  /** May give a function to call once the batch has committed. */
  apply(services: Services, db: SqlRunner, batch: FollowedBatch): Promise<(() => void) | undefined>;
  /** Removes some of what was derived, ahead of a rebuild. Says whether there was any. */
  clearSome?(db: SqlRunner, workspaceId: string): Promise<boolean>;
}

const MAX_BATCH_EVENTS = 4000;
const MAX_PASSED_OVER = 5 * MAX_BATCH_EVENTS;
const MAX_BATCH_BYTES = 6 * 1024 * 1024;

interface HeldCursor {
  seq: number;
  quietThrough: number;
  isClearing: boolean;
  /** As far as the follower may go. */
  headSeq: number;
  version: string;
  /** The version of the cursor that it comes after. */
  leadersVersion: string | null;
  /** The first event that was left out and is to be tried again. */
  again: { seq: number; isQuiet: boolean } | null;
}

/** What a step applies, and where the cursor then stands. */
interface Portion {
  events: StoredEvent[];
  quietThrough: number;
  throughSeq: number;
}

export interface Progress {
  /** How many events the cursor passed, wanted or not. */
  passed: number;
  /** What was applied, and the followers whose cursors stood where it began. */
  handover?: { batch: FollowedBatch; to: string[] };
  /** False also when another process holds the cursor, since that one will go on. */
  isBehind: boolean;
  afterCommit?(): void;
}

interface Options {
  limit: number;
  /** The batch that the follower before this one has just applied. */
  handed?: FollowedBatch;
  refused?: RefusedBatch;
}

class RefusedBatch extends Error {
  constructor(
    readonly seqs: number[],
    cause: unknown,
  ) {
    super("A follower failed on a batch of events.", { cause });
  }
}

/** Undefined when another process holds it. A retry waits for it, since the try that failed may still be rolling back. */
async function takeCursor(
  db: SqlRunner,
  key: CursorKey,
  after: string | undefined,
  isRetry: boolean,
): Promise<HeldCursor | undefined> {
  const headSeq = after
    ? appliedSeqOf(sql`${key.workspaceId}::uuid`, after)
    : sql`(SELECT last_seq::float8 FROM log_heads WHERE workspace_id = cursors.workspace_id)`;
  const [[cursor], [again = null]] = await Promise.all([
    db.$queryRaw<Omit<HeldCursor, "again">[]>`
      SELECT seq::float8, quiet_through::float8 AS "quietThrough", is_clearing AS "isClearing", xmin AS version,
        ${headSeq} AS "headSeq",
        (SELECT xmin FROM cursors leader WHERE workspace_id = cursors.workspace_id AND follower = ${after ?? null}) AS "leadersVersion"
      FROM cursors WHERE ${isCursor(key)} FOR UPDATE ${isRetry ? empty : sql`SKIP LOCKED`}`,
    // Apart, so that it sees what the cursor's last holder did.
    db.$queryRaw<HeldCursor["again"][]>`
      SELECT seq::float8, is_quiet AS "isQuiet" FROM left_out_events failed WHERE ${isCursor(key)} AND is_due ORDER BY failed.seq LIMIT 1`,
  ]);
  return cursor && { ...cursor, again };
}

/** It may let more through, since `_` stands for any letter. */
function isOfTypes(patterns: string[]): Sql {
  return sql`lower(e.type) LIKE ANY (${patterns.map((pattern) => pattern.replace("*", "%"))}::text[])`;
}

/** An event that is tried again goes alone. A rebuild stops just short of it, so that it goes in its turn. */
async function nextPortion(
  db: SqlRunner,
  follower: Follower,
  key: CursorKey,
  cursor: HeldCursor,
  { limit, handed }: Options,
): Promise<Portion> {
  const { seq, again, quietThrough, headSeq } = cursor;
  // Whatever erases an event changes the version of the inbox's cursor, so these are still as the log has them.
  if (!again && handed?.stretch.afterSeq === seq && handed.versions.after === cursor.leadersVersion)
    return { events: handed.events, quietThrough, throughSeq: handed.stretch.throughSeq };
  if (again && again.seq <= seq + 1) {
    const events = await eventsAt(db, key.workspaceId, [again.seq]);
    return { events, quietThrough: again.isQuiet ? again.seq : 0, throughSeq: Math.max(seq, again.seq) };
  }
  const types = await follower.wants?.(db, key.workspaceId);
  const endSeq = Math.min(again ? again.seq - 1 : headSeq, types ? seq + MAX_PASSED_OVER : Infinity);
  const where = sql`e.seq > ${seq} AND e.seq <= ${endSeq} AND ${types ? isOfTypes(types) : sql`TRUE`}`;
  const { events, more } = await readEvents(db, key.workspaceId, { where, limit, maxBytes: MAX_BATCH_BYTES });
  return {
    events,
    quietThrough,
    throughSeq: (more ? events.at(-1)?.seq : undefined) ?? Math.max(seq, endSeq),
  };
}

async function step(
  services: Services,
  db: SqlRunner,
  follower: Follower,
  workspaceId: string,
  options: Options,
): Promise<Progress> {
  const { limit, refused } = options;
  const key = { workspaceId, follower: follower.name };
  const cursor = await takeCursor(db, key, follower.after, limit < MAX_BATCH_EVENTS);
  if (!cursor) return { passed: 0, isBehind: false };
  if (cursor.isClearing) {
    const isClearing = (await follower.clearSome?.(db, workspaceId)) ?? false;
    await db.$queryRaw`UPDATE cursors SET is_clearing = ${isClearing} WHERE ${isCursor(key)}`;
    return { passed: 0, isBehind: true };
  }
  if (cursor.seq >= cursor.headSeq && !cursor.again) return { passed: 0, isBehind: false };
  const { events, quietThrough, throughSeq } = await nextPortion(db, follower, key, cursor, options);
  const [{ version, alongside }] = await db.$queryRaw<[{ version: string; alongside: string[] }]>`
    UPDATE cursors SET seq = ${throughSeq} WHERE ${isCursor(key)}
    RETURNING xmin AS version, ARRAY(SELECT follower FROM cursors other WHERE workspace_id = cursors.workspace_id AND seq = ${cursor.seq}) AS alongside`;
  const isBehind = throughSeq < cursor.headSeq || cursor.again !== null;
  const progress = { passed: throughSeq - cursor.seq, isBehind };

  const seq = events[0]?.seq;
  if (refused && seq !== undefined && seq === refused.seqs[0]) {
    services.log.error({ workspace_id: workspaceId, follower: follower.name, seq }, "An event was left out");
    await leaveOut(db, key, {
      seq,
      isQuiet: seq <= quietThrough,
      error: refused.cause,
      now: services.clock.now(),
    });
    return progress;
  }
  if (cursor.again && cursor.again.seq <= throughSeq)
    await db.$queryRaw`DELETE FROM left_out_events WHERE ${isCursor(key)} AND seq = ${cursor.again.seq}`;
  const batch = {
    workspaceId,
    events: events.filter(({ data }) => data !== null),
    stretch: { afterSeq: cursor.seq, throughSeq },
    quietThrough,
    versions: { before: cursor.version, after: version },
  };
  try {
    const afterCommit = await follower.apply(services, db, batch);
    const isWhole = !follower.wants && !cursor.again;
    return { ...progress, afterCommit, handover: isWhole ? { batch, to: alongside } : undefined };
  } catch (error) {
    throw isFaultOfContent(error)
      ? new RefusedBatch(
          events.map((event) => event.seq),
          error,
        )
      : error;
  }
}

/** Applies the next batch. One that cannot be applied is halved until the event at fault stands alone, and that is left out. */
export async function followLog(
  services: Services,
  follower: Follower,
  workspaceId: string,
  limit = MAX_BATCH_EVENTS,
  handed?: FollowedBatch,
): Promise<Progress> {
  const run = async (options: Options): Promise<Progress> => {
    const progress = await services.hotSql.transaction((db) =>
      step(services, db, follower, workspaceId, options),
    );
    progress.afterCommit?.();
    return progress;
  };
  try {
    return await run({ limit, handed });
  } catch (error) {
    if (!(error instanceof RefusedBatch)) throw error;
    if (error.seqs.length > 1)
      return followLog(services, follower, workspaceId, Math.ceil(error.seqs.length / 2));
    return run({ limit: 1, refused: error });
  }
}
