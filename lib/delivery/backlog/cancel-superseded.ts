import type { Statement } from "@/lib/base/db/hot-sql";

/** Cancels the unfinished chains that are older than replays which have just succeeded. */
export const cancelSuperseded: Statement<
  [workspaceId: string, endpointId: string, replayIds: string[], eventSeqs: string[], now: Date],
  never
> = {
  name: "cancel-superseded",
  text: `
    WITH removed AS (
      DELETE FROM backlog WHERE delivery_id = ANY (ARRAY(
        SELECT older.id FROM unnest($3::text[], $4::bigint[]) replay(id, event_seq),
        LATERAL (SELECT id, endpoint_id FROM deliveries WHERE workspace_id = $1 AND event_seq = replay.event_seq OFFSET 0) older
        WHERE older.endpoint_id = $2 AND older.id < replay.id COLLATE "C"
      ))
      RETURNING delivery_id
    )
    UPDATE deliveries SET status = 'cancelled', cancel_reason = 'replay_succeeded', finished_at = $5
    WHERE workspace_id = $1 AND id = ANY (ARRAY(SELECT delivery_id FROM removed))`,
};
