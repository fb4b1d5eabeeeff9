import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { newId } from "@/lib/base/ids";
import { FIRST_ATTEMPT_TIMEOUT_MS } from "@/lib/delivery/backlog/retry-ladder";
import { toEndpointTime } from "@/lib/delivery/endpoints/endpoint-clock";
import { leaseEnd } from "@/lib/delivery/sending/lease-terms";

export interface NewReplays {
  endpoint: EndpointRow;
  events: { seq: bigint; type: string }[];
  now: Date;
  replayId?: string;
  /** Given when the caller makes the first attempt itself. */
  leaseId?: number;
}

/** Starts a new chain of attempts for each event, and gives the deliveries' ids. */
export async function insertReplays(
  transaction: Transaction,
  { endpoint, events, now, replayId, leaseId }: NewReplays,
): Promise<string[]> {
  const rows = events.map(({ seq, type }) => ({ id: newId("dlv", now), seq: Number(seq), type }));
  const dueAt = leaseId === undefined ? now : leaseEnd(now, FIRST_ATTEMPT_TIMEOUT_MS);
  await transaction.$executeRaw`
    WITH made AS (SELECT * FROM json_to_recordset(${JSON.stringify(rows)}::json) AS delivery(id text, seq bigint, type text)),
    recorded AS (
      INSERT INTO deliveries (workspace_id, endpoint_id, created_at, is_replay, replay_id, id, event_seq, event_type)
      SELECT ${endpoint.workspaceId}::uuid, ${endpoint.id}::uuid, ${now}, TRUE, ${replayId ?? null}, id, seq, type FROM made
    ),
    counted AS (
      INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
      SELECT ${endpoint.workspaceId}::uuid, ${endpoint.id}::uuid, ${now}, 'replay:waiting', count(*) FROM made HAVING count(*) > 0
    )
    INSERT INTO backlog (endpoint_id, due_at, horizon_from, lease_id, is_replay, delivery_id, event_seq)
    SELECT ${endpoint.id}::uuid, ${dueAt}, ${toEndpointTime(endpoint, now)}, ${leaseId ?? null}::bigint, TRUE, id, seq FROM made`;
  return rows.map(({ id }) => id);
}
