import type { SqlRunner } from "@/lib/base/db/sql";
import { groupBy } from "@/lib/base/group-by";
import { SEEN_AT } from "@/lib/base/time/trusted-time";
import type { Consignment } from "@/lib/delivery/backlog/add";
import { horizonStart } from "@/lib/delivery/backlog/endpoint-clock";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { lineOf, priorityOf } from "./place-in-backlog";
import { mismatchOf, type Subscription } from "./subscription";

/** An endpoint that gets a delivery for each event it takes. It does from its first verification on, paused or not. */
export interface Collector extends Subscription {
  workspaceId: string;
  /** Active, with its circuit closed. Otherwise a wake-up would find nothing to send. */
  isSending: boolean;
  ordering: string;
  stoppedAt: string | null;
  stoppedMs: number;
  seenAt: string | null;
}

/** By workspace. Run it after `lockHeads`: an endpoint starts and stops collecting under that lock. */
export async function readCollectors(
  db: SqlRunner,
  workspaceIds: string[],
): Promise<Map<string, Collector[]>> {
  const [{ collectors }] = await db.$queryRaw<[{ collectors: Collector[] | null }]>`
    SELECT json_agg(collector) AS collectors FROM (
      SELECT workspace_id AS "workspaceId", id, format, filter, ordering, event_types AS "eventTypes", phone_number_ids AS "phoneNumberIds",
        status = 'active' AND circuit_opened_at IS NULL AS "isSending", stopped_at AS "stoppedAt", stopped_ms AS "stoppedMs",
        ${SEEN_AT} AS "seenAt"
      FROM endpoints WHERE workspace_id = ANY (${workspaceIds}::uuid[]) AND collects_from_seq IS NOT NULL
    ) collector`;
  return groupBy(collectors ?? [], ({ workspaceId }) => workspaceId);
}

const toDate = (time: string | null): Date | null => (time === null ? null : new Date(time));

/** What each endpoint gets of these events. One that gets none is left out. */
export function route(collectors: Collector[], events: StoredEvent[], createdAt: Date): Consignment[] {
  return collectors.flatMap((endpoint) => {
    const deliveries = events
      .filter((event) => mismatchOf(endpoint, event) === undefined)
      .map((event) => ({
        seq: event.seq,
        type: event.type,
        priority: priorityOf(event),
        line: lineOf(endpoint, event),
      }));
    if (deliveries.length === 0) return [];
    const horizonFrom = horizonStart(
      { stoppedAt: toDate(endpoint.stoppedAt), stoppedMs: endpoint.stoppedMs },
      toDate(endpoint.seenAt),
      createdAt,
    );
    return { workspaceId: endpoint.workspaceId, endpointId: endpoint.id, horizonFrom, deliveries };
  });
}
