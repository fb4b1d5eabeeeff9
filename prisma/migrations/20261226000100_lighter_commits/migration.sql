BEGIN;

-- The statements that add events and deliveries count them too, which spares every commit two triggers.
DROP TRIGGER count_inserted ON events;
DROP TRIGGER count_inserted ON deliveries;

-- These two add the new rows and subtract the old, and never join them: a trigger keeps its first plan, and a
-- join that was planned for one row would take quadratic time on a large statement.
CREATE OR REPLACE FUNCTION count_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
    SELECT workspace_id, '00000000-0000-0000-0000-000000000000', max(created_at), 'duplicates', sum(times)
    FROM (
        SELECT workspace_id, created_at, times_received AS times FROM new_rows
        UNION ALL
        SELECT workspace_id, created_at, -times_received FROM old_rows
    ) changed
    GROUP BY workspace_id, date_bin('1 minute', created_at, 'epoch') HAVING sum(times) > 0;
    RETURN NULL;
END
$$;

-- Rows of one commit are alike, so they are counted before their measures are worked out.
CREATE OR REPLACE FUNCTION count_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
    SELECT workspace_id, endpoint_id, max(created_at), measure, sum(amount)
    FROM (
        SELECT workspace_id, endpoint_id, created_at, sum(sign) AS amount,
            unnest(delivery_measures(status, is_replay, cancel_reason, finished_at - created_at)) AS measure
        FROM (
            SELECT workspace_id, endpoint_id, created_at, status, is_replay, cancel_reason, finished_at, 1 AS sign FROM new_rows
            UNION ALL
            SELECT workspace_id, endpoint_id, created_at, status, is_replay, cancel_reason, finished_at, -1 FROM old_rows
        ) changed
        GROUP BY workspace_id, endpoint_id, created_at, status, is_replay, cancel_reason, finished_at
    ) alike
    GROUP BY workspace_id, endpoint_id, date_bin('1 minute', created_at, 'epoch'), measure HAVING sum(amount) <> 0;
    RETURN NULL;
END
$$;

-- Pending deliveries are found through the backlog, so a commit need not add them to these two.
DROP INDEX "deliveries_endpoint_id_id_idx";
CREATE INDEX "deliveries_endpoint_id_id_idx" ON "deliveries"("endpoint_id", "id") WHERE (status <> 'pending');

DROP INDEX "deliveries_workspace_id_status_id_idx";
CREATE INDEX "deliveries_workspace_id_status_id_idx" ON "deliveries"("workspace_id", "status", "id") WHERE (status <> 'succeeded' AND status <> 'pending');

-- No query is planned by these. Sampling them is slow, and would keep copies of content that is later erased.
ALTER TABLE "bodies" ALTER "bytes" SET STATISTICS 0;
ALTER TABLE "events" ALTER "dedupe_key" SET STATISTICS 0, ALTER "data" SET STATISTICS 0;
ALTER TABLE "attempts" ALTER "url" SET STATISTICS 0, ALTER "request_headers" SET STATISTICS 0,
    ALTER "response_headers" SET STATISTICS 0, ALTER "body_excerpt" SET STATISTICS 0;
ALTER TABLE "contacts" ALTER "claims" SET STATISTICS 0;
ALTER TABLE "messages" ALTER "seqs" SET STATISTICS 0, ALTER "copies" SET STATISTICS 0;
ALTER TABLE "snapshots" ALTER "body" SET STATISTICS 0;

COMMIT;
