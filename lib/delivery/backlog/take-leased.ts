import type { Statement } from "@/lib/base/db/hot-sql";

export interface BacklogRow {
  deliveryId: string;
  eventSeq: string;
  attemptCount: number;
  horizonFrom: Date;
  isReplay: boolean;
  pulledForward: boolean;
}

/**
 * Takes rows out of the backlog, but only those still under this lease and at the attempt count that the holder
 * saw. A late holder gets none, and so cannot overwrite a newer outcome. The counts, a JSON object, leave out zeros.
 */
export const takeLeased: Statement<
  [endpointId: string, leaseId: number, deliveryIds: string[], attemptCountsById: string],
  BacklogRow
> = {
  name: "take-leased",
  text: `
    DELETE FROM backlog
    WHERE delivery_id = ANY ($3) AND endpoint_id IS NOT DISTINCT FROM $1 AND lease_id IS NOT DISTINCT FROM $2
      AND attempt_count = coalesce(($4::jsonb ->> delivery_id)::int, 0)
    RETURNING delivery_id AS "deliveryId", event_seq AS "eventSeq", attempt_count AS "attemptCount",
      horizon_from AS "horizonFrom", is_replay AS "isReplay", pulled_forward AS "pulledForward"`,
};
