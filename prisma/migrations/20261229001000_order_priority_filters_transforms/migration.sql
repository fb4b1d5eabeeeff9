BEGIN;

ALTER TABLE "endpoints"
    ADD COLUMN "filter" TEXT,
    ADD COLUMN "transform" TEXT,
    ADD COLUMN "transform_version" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "ordering" TEXT NOT NULL DEFAULT 'none',
    ADD COLUMN "timeout_ms" INTEGER,
    ADD COLUMN "no_retry_statuses" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    ADD COLUMN "verification" TEXT;

-- The first default is what the rows that exist keep, without being written.
ALTER TABLE "attempts" ADD COLUMN "transformed" TEXT, ADD COLUMN "named_workspace" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "attempts" ALTER COLUMN "named_workspace" SET DEFAULT true;

DROP INDEX "backlog_untried_idx", "backlog_retries_idx", "backlog_probes_idx", "backlog_horizon_idx";

ALTER TABLE "backlog"
    ADD COLUMN "priority" SMALLINT NOT NULL DEFAULT 1,
    ADD COLUMN "line" BIGINT,
    ADD COLUMN "failed_transform" INTEGER,
    ALTER COLUMN "due_at" DROP NOT NULL,
    ALTER COLUMN "horizon_from" DROP NOT NULL;

UPDATE "backlog" SET "priority" = 2 WHERE "is_replay";
UPDATE "backlog" SET "priority" = 0 FROM "endpoints", "deliveries"
WHERE "endpoints"."id" = "backlog"."endpoint_id" AND NOT "backlog"."is_replay"
    AND "deliveries"."workspace_id" = "endpoints"."workspace_id" AND "deliveries"."id" = "backlog"."delivery_id"
    AND "deliveries"."event_type" IN ('message.inbound', 'call.updated');

ALTER TABLE "backlog" DROP COLUMN "is_replay";

CREATE INDEX "backlog_untried_idx" ON "backlog"("endpoint_id", "priority", "due_at") WHERE (attempt_count = 0 AND due_at IS NOT NULL);
CREATE INDEX "backlog_retries_idx" ON "backlog"("endpoint_id", "priority", "due_at") WHERE (attempt_count > 0);
CREATE INDEX "backlog_probes_idx" ON "backlog"("endpoint_id", "attempt_count", "priority", "due_at") WHERE (attempt_count <> 0);
CREATE INDEX "backlog_horizon_idx" ON "backlog"("endpoint_id", "horizon_from") WHERE (lease_id IS NULL AND horizon_from IS NOT NULL);
CREATE INDEX "backlog_lines_idx" ON "backlog"("endpoint_id", "line", "event_seq") WHERE (line IS NOT NULL);
CREATE INDEX "backlog_parked_people_idx" ON "backlog"("endpoint_id", "line", "delivery_id") WHERE (due_at IS NULL AND priority = 0);
CREATE INDEX "backlog_failed_transform_idx" ON "backlog"("endpoint_id", "failed_transform") WHERE (failed_transform IS NOT NULL);

COMMIT;
