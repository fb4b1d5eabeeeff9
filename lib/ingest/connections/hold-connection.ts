import type { Context } from "@/lib/access/context";
import { after, MINUTE } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import { findConnection, type ConnectionRow } from "./read-connections";

/** More than one change can make, so that `busyUntil` passes only when the process that set it has died. */
const MAX_GRAPH_CALLS = 12;

export function isBusy({ busyUntil }: ConnectionRow, now: Date): boolean {
  return busyUntil !== null && busyUntil > now;
}

/**
 * Marks the connection as busy while `work` runs, and refuses a second change meanwhile. With two at once, Meta could
 * end on one's override and Postern on the other's mode.
 */
export async function holdConnection<Result>(
  { db, clock, config, workspaceId }: Context,
  id: string,
  work: (connection: ConnectionRow) => Promise<Result>,
): Promise<Result> {
  const now = clock.now();
  const busyUntil = after(now, MINUTE + MAX_GRAPH_CALLS * config.graph.timeoutMs);
  const { count } = await db.connection.updateMany({
    where: { id, workspaceId, OR: [{ busyUntil: null }, { busyUntil: { lte: now } }] },
    data: { busyUntil },
  });
  const connection = await findConnection(db, workspaceId, id);
  if (count === 0)
    throw new PosternError(
      "conflict",
      "Another change to this connection is under way. Try again when it has ended.",
    );
  try {
    return await work(connection);
  } finally {
    await db.connection.updateMany({ where: { id, workspaceId, busyUntil }, data: { busyUntil: null } });
  }
}
