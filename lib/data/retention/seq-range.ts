import { Prisma } from "@/lib/base/db/generated/client";

/** A run of one workspace's events, both ends included. */
export interface SeqRange {
  workspaceId: string;
  firstSeq: number;
  lastSeq: number;
}

/** Small, so that a batch holds its row locks only for a moment. */
const BATCH_EVENTS = 500;

/** The next batch from `firstSeq` on that stays below `endSeq`, if there is one. */
export function nextBatch(workspaceId: string, firstSeq: number, endSeq: number): SeqRange | undefined {
  if (firstSeq >= endSeq) return undefined;
  return { workspaceId, firstSeq, lastSeq: Math.min(firstSeq + BATCH_EVENTS, endSeq) - 1 };
}

/** SQL for an array of the ids of these events' deliveries. */
export function deliveryIdsOf({ workspaceId, firstSeq, lastSeq }: SeqRange): Prisma.Sql {
  return Prisma.sql`ARRAY(
    SELECT id FROM deliveries
    WHERE workspace_id = ${workspaceId}::uuid AND event_seq BETWEEN ${firstSeq}::bigint AND ${lastSeq}::bigint)`;
}
