import { sql } from "@/lib/base/db/sql";

const CHAINS = sql`
  (SELECT * FROM deliveries WHERE workspace_id = d.workspace_id AND event_seq = d.event_seq OFFSET 0) chain WHERE endpoint_id = d.endpoint_id`;
const LAST_SUCCESS = sql`coalesce((SELECT max(finished_at) FROM ${CHAINS} AND status = 'succeeded'), '-infinity')`;

/** SQL over `deliveries d` for what has become of a dead delivery. It is null for any other. An event has one that is open at most. */
export const RESOLUTION = sql`CASE WHEN d.status = 'dead' THEN CASE
  WHEN ${LAST_SUCCESS} >= d.finished_at THEN 'replayed'
  WHEN EXISTS (SELECT FROM ${CHAINS} AND status = 'dead' AND id < d.id AND finished_at > ${LAST_SUCCESS}) THEN 'repeat'
  ELSE coalesce(
    (SELECT CASE WHEN dismissed THEN 'dismissed' ELSE 'open' END FROM dead_letters WHERE endpoint_id = d.endpoint_id AND event_seq = d.event_seq),
    'unreplayable')
  END END`;
