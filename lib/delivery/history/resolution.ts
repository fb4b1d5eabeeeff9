import { sql } from "@/lib/base/db/sql";

/** SQL over `deliveries d` for what has become of a dead delivery. It is null for any other. */
export const RESOLUTION = sql`CASE WHEN d.status = 'dead' THEN CASE
  WHEN EXISTS (
    SELECT FROM (SELECT * FROM deliveries WHERE workspace_id = d.workspace_id AND event_seq = d.event_seq OFFSET 0) chain
    WHERE endpoint_id = d.endpoint_id AND status = 'succeeded' AND finished_at >= d.finished_at
  ) THEN 'replayed'
  ELSE coalesce(
    (SELECT CASE WHEN dismissed THEN 'dismissed' ELSE 'open' END FROM dead_letters WHERE endpoint_id = d.endpoint_id AND event_seq = d.event_seq),
    'unreplayable')
  END END`;
