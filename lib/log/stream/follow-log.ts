import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "@/lib/access/context";
import { SECOND } from "@/lib/base/clock";
import { isDatabaseOutage } from "@/lib/base/db/failures";
import { Prisma } from "@/lib/base/db/generated/client";
import { checkSince, lastSeqOf } from "@/lib/log/events/check-since";
import { readEnvelopes, type EnvelopeBatch } from "@/lib/log/events/read-envelopes";
import { payloadExpired } from "@/lib/log/events/retention-window";
import { headWatcher } from "./head-watcher";

/** One batch is all that a reader ever holds in memory. */
const BATCH_EVENTS = 500;
const BATCH_BYTES = 1024 * 1024;

export interface Position {
  since: number;
  includeRaw: boolean;
}

/** The `seq` after which a stream begins. Without `since` that is the end of the log. */
export async function startingSeq(context: Context, since: number | undefined): Promise<number> {
  if (since === undefined) return lastSeqOf(context);
  await checkSince(context, since);
  return since;
}

/** Undefined while the database is down, which a stream outlasts. */
async function readAfter(
  context: Context,
  { since, includeRaw }: Position,
): Promise<EnvelopeBatch | undefined> {
  try {
    return await readEnvelopes(context, {
      where: Prisma.sql`e.seq > ${since}::bigint`,
      order: "asc",
      limit: BATCH_EVENTS,
      maxBytes: BATCH_BYTES,
      includeRaw,
    });
  } catch (error) {
    if (!isDatabaseOutage(error)) throw error;
    return sleep(SECOND, undefined);
  }
}

/** Yields every envelope after `since`, in batches, and reads the next only when it is asked for. */
export async function* followLog(
  context: Context,
  { since, includeRaw }: Position,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array[][]> {
  let isCaughtUp = true;
  for (;;) {
    if (isCaughtUp) await headWatcher(context).beyond(context.workspaceId, since, signal);
    if (signal.aborted) return;
    const batch = await readAfter(context, { since, includeRaw });
    if (!batch) continue;
    const { envelopes, more } = batch;
    if (envelopes.length === 0 || envelopes.some(({ seq }, index) => seq !== since + index + 1))
      throw payloadExpired(`The events after seq ${since} expired before they were read.`);
    since += envelopes.length;
    isCaughtUp = !more;
    yield envelopes.map(({ parts }) => parts);
  }
}
