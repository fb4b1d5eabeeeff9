import type { Statement } from "@/lib/base/db/hot-sql";

type Parameters = [
  workspaceId: string,
  endpointId: string,
  now: Date,
  idBound: string,
  horizonFromMin: Date,
  horizonFromMax: Date,
  limit: number,
];

/** No horizon starts before its delivery was made, so `idBound` keeps the search to the oldest ids. */
export const buryExpired: Statement<Parameters, { id: string }> = {
  name: "bury-expired",
  text: `
    WITH removed AS (
      DELETE FROM backlog WHERE delivery_id = ANY (ARRAY(
        SELECT delivery_id FROM backlog
        WHERE delivery_id < $4 AND endpoint_id IS NOT DISTINCT FROM $2 AND horizon_from BETWEEN $5 AND $6
          AND (lease_id IS NULL OR due_at <= $3)
        LIMIT $7 FOR UPDATE SKIP LOCKED
      ))
      RETURNING delivery_id
    )
    UPDATE deliveries SET status = 'dead', finished_at = $3
    WHERE workspace_id = $1 AND id = ANY (ARRAY(SELECT delivery_id FROM removed))
    RETURNING id`,
};
