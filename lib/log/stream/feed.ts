import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "@/lib/access/context";
import { SECOND } from "@/lib/base/clock";
import { isDatabaseOutage } from "@/lib/base/db/failures";
import { sql } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { envelopeParts } from "@/lib/log/events/envelope";
import { readEnvelopes } from "@/lib/log/events/read-envelopes";
import { growthOf } from "@/lib/log/follow/growth";
import { lastSeqOf } from "@/lib/log/store/head";
import { payloadExpired, type Log } from "@/lib/log/store/retention-window";

/** One batch is all that a stream ever holds in memory. */
const BATCH_EVENTS = 500;
const BATCH_BYTES = 1024 * 1024;
/** After events, more are likely. Streams come back for them meanwhile, and so share the next read. */
const GATHER_MS = 20;
/** In case a notice of new events was lost. */
const LOOK_UNASKED_MS = 2 * SECOND;

export interface Position {
  since: number;
  includeRaw: boolean;
}

interface Waiter extends Position {
  resolve(frames: Buffer[]): void;
  reject(error: unknown): void;
}

/** The one reader of a workspace's log in this process. Streams that stand near one another share each of its reads. */
class Feed {
  streams = 0;
  /** In order of arrival. */
  private readonly waiters = new Set<Waiter>();
  private readonly log: Log;
  private lastSeq = 0;
  private hasNews = false;
  private endWait: (() => void) | undefined;

  constructor(
    private readonly services: Services,
    workspaceId: string,
  ) {
    this.log = { db: services.db, clock: services.clock, workspaceId };
  }

  /** The next envelopes after `since`, once there are any. None if `signal` is aborted first. */
  next(position: Position, signal: AbortSignal): Promise<Buffer[]> {
    const abandon = (): void => waiter.resolve([]);
    let waiter: Waiter;
    return new Promise<Buffer[]>((resolve, reject) => {
      this.waiters.add((waiter = { ...position, resolve, reject }));
      signal.addEventListener("abort", abandon);
      if (position.since < this.lastSeq || this.waiters.size === 1) this.wake();
    }).finally(() => {
      this.waiters.delete(waiter);
      signal.removeEventListener("abort", abandon);
    });
  }

  wake(): void {
    this.hasNews = true;
    this.endWait?.();
  }

  /** Serves the streams until none is left, and then calls `onEnd` in the same tick. */
  async run(onEnd: () => void): Promise<void> {
    const stopListening = growthOf(this.services).listen(this.log.workspaceId, () => this.wake());
    while (this.streams > 0) {
      this.hasNews = false;
      const pauseMs = await this.round().catch((error: unknown) => this.fail(error));
      if (pauseMs !== undefined) await sleep(pauseMs);
      else if (!this.hasNews) await this.waitForNews();
    }
    stopListening();
    onEnd();
  }

  private waitForNews(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.wake(), LOOK_UNASKED_MS).unref();
      this.endWait = () => resolve(clearTimeout(timer));
    });
  }

  /**
   * One read for the streams at the front, and one for the stream that has waited longest behind them, so that
   * catching up holds back no live stream. Gives the pause before the next round, if there should be one unasked.
   */
  private async round(): Promise<number | undefined> {
    if (this.waiters.size === 0) return undefined;
    this.lastSeq = await lastSeqOf(this.log.db, this.log.workspaceId);
    const behind = (): number[] =>
      [...this.waiters].map(({ since }) => since).filter((since) => since < this.lastSeq);
    if (behind().length === 0) return undefined;
    const front = Math.max(...behind());
    const hasMore = await this.serveFrom(
      Math.min(...behind().filter((since) => since > front - BATCH_EVENTS / 2)),
    );
    const [straggler] = behind();
    if (straggler !== undefined) await this.serveFrom(straggler);
    return hasMore || straggler !== undefined ? 0 : GATHER_MS;
  }

  /** Reads a batch, and gives every waiter whose place is in it the rest of it. Says whether more follows. */
  private async serveFrom(since: number): Promise<boolean> {
    const waiters = [...this.waiters].filter((waiter) => waiter.since >= since);
    const { events, more, rawOf } = await readEnvelopes(this.log, {
      where: sql`e.seq > ${since}::bigint`,
      limit: BATCH_EVENTS,
      maxBytes: BATCH_BYTES,
      includeRaw: waiters.some(({ includeRaw }) => includeRaw),
    });
    const firstSeq = events[0]?.seq ?? Infinity;
    const frames = new Map<boolean, Buffer[]>();
    for (const waiter of waiters) {
      const { includeRaw } = waiter;
      const skipped = waiter.since + 1 - firstSeq;
      if (skipped >= events.length || (events.length === 0 && waiter.since >= this.lastSeq)) continue;
      this.waiters.delete(waiter);
      if (skipped < 0) {
        waiter.reject(payloadExpired(`The events after seq ${waiter.since} expired before they were read.`));
        continue;
      }
      const all =
        frames.get(includeRaw) ??
        events.map((event) => Buffer.concat(envelopeParts(event, includeRaw ? rawOf(event) : undefined)));
      frames.set(includeRaw, all);
      waiter.resolve(all.slice(skipped));
    }
    return more;
  }

  /** Streams outlast a database that is down. */
  private fail(err: unknown): number {
    if (isDatabaseOutage(err)) this.services.log.warn({ err }, "Streams are waiting for the database");
    else for (const waiter of this.waiters) waiter.reject(err);
    return SECOND;
  }
}

/** Yields every envelope after `since`, in batches, and asks for the next only when the last has been taken. */
export async function* streamEnvelopes(
  context: Context,
  { since, includeRaw }: Position,
  signal: AbortSignal,
): AsyncGenerator<Buffer[]> {
  const { workspaceId } = context;
  const { feeds, services } = context.shared("feeds", (own) => ({
    feeds: new Map<string, Feed>(),
    services: own,
  }));
  const feed = feeds.get(workspaceId) ?? new Feed(services, workspaceId);
  feed.streams++;
  if (!feeds.has(workspaceId)) {
    feeds.set(workspaceId, feed);
    void feed.run(() => feeds.delete(workspaceId));
  }
  try {
    while (!signal.aborted) {
      const frames = await feed.next({ since, includeRaw }, signal);
      since += frames.length;
      if (frames.length > 0) yield frames;
    }
  } finally {
    if (--feed.streams === 0) feed.wake();
  }
}
