BEGIN;

-- The rows that are there stay single deliveries, so none is rewritten.
ALTER TABLE "backlog" ADD COLUMN "workspace_id" UUID, ADD COLUMN "event_type" TEXT COLLATE "C", ADD COLUMN "members" TEXT COLLATE "C";

CREATE INDEX "backlog_bundles_idx" ON "backlog"("workspace_id", "delivery_id") WHERE (workspace_id IS NOT NULL);
CREATE INDEX "backlog_bundles_by_event_idx" ON "backlog"("workspace_id", "event_seq") WHERE (workspace_id IS NOT NULL);
CREATE INDEX "backlog_bundles_by_type_idx" ON "backlog"("workspace_id", "event_type", "delivery_id") WHERE (event_type <> 'message.status' AND event_type <> 'message.inbound');

-- No plan depends on these, and sampling them is most of the work of ANALYZE.
ALTER TABLE "events" ALTER "raw" SET STATISTICS 0;
ALTER TABLE "attempts" ALTER "packed_request" SET STATISTICS 0, ALTER "packed_response" SET STATISTICS 0;

COMMIT;
