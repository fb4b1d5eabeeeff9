import { decodeTime } from "ulid";
import { SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint } from "./schemas";

/** The size comes from the statistics' totals, so a large backlog is never counted. */
export async function readBacklog(
  db: Transaction,
  { id, workspaceId }: { id: string; workspaceId: string },
  now: Date,
): Promise<Endpoint["backlog"]> {
  const [row] = await db.$queryRaw<{ size: number; oldest: string | null }[]>`
    SELECT sum(amount)::int AS size,
      CASE WHEN sum(amount) > 0 THEN (SELECT min(delivery_id) FROM backlog WHERE endpoint_id = ${id}::uuid) END AS oldest
    FROM stat_totals
    WHERE workspace_id = ${workspaceId}::uuid AND endpoint_id = ${id}::uuid AND measure IN ('live:waiting', 'replay:waiting')`;
  if (!row?.oldest) return { size: 0, oldest_at: null, age_seconds: null };
  const oldestAt = decodeTime(row.oldest.slice("dlv_".length));
  return {
    size: row.size,
    oldest_at: new Date(oldestAt).toISOString(),
    age_seconds: Math.max(0, Math.floor((now.getTime() - oldestAt) / SECOND)),
  };
}
