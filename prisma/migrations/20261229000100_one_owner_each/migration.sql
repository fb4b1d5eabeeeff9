BEGIN;

-- Whoever changes an event or a delivery counts it, so no trigger does.
DROP FUNCTION count_events, count_deliveries, open_dead_letter, close_dead_letter CASCADE;
DROP FUNCTION delivery_measures, duration_bin;

ALTER TABLE "backlog" DROP CONSTRAINT "backlog_pkey", ADD CONSTRAINT "backlog_pkey" PRIMARY KEY ("endpoint_id", "delivery_id");
DROP INDEX "backlog_endpoint_id_is_replay_due_at_idx";
CREATE INDEX "backlog_untried_idx" ON "backlog"("endpoint_id", "is_replay", "due_at") WHERE (attempt_count = 0);
CREATE INDEX "backlog_retries_idx" ON "backlog"("endpoint_id", "is_replay", "due_at") WHERE (attempt_count > 0);
CREATE INDEX "backlog_probes_idx" ON "backlog"("endpoint_id", "attempt_count", "is_replay", "due_at") WHERE (attempt_count <> 0);
CREATE INDEX "backlog_horizon_idx" ON "backlog"("endpoint_id", "horizon_from") WHERE (lease_id IS NULL);
CREATE INDEX "deliveries_failures_idx" ON "deliveries"("endpoint_id", "status", "event_seq") WHERE (status = 'failed' OR status = 'dead');

ALTER TABLE "inbox_cursors" RENAME TO "cursors";
ALTER TABLE "cursors" ADD COLUMN "follower" TEXT COLLATE "C" NOT NULL DEFAULT 'inbox';
ALTER TABLE "cursors" ALTER "follower" DROP DEFAULT, DROP CONSTRAINT "inbox_cursors_pkey",
    ADD CONSTRAINT "cursors_pkey" PRIMARY KEY ("workspace_id", "follower");

CREATE TABLE "left_out_events" (
    "workspace_id" UUID NOT NULL,
    "follower" TEXT COLLATE "C" NOT NULL,
    "seq" BIGINT NOT NULL,
    "error" TEXT NOT NULL,
    "failed_at" TIMESTAMPTZ(3) NOT NULL,
    "is_quiet" BOOLEAN NOT NULL,
    "is_due" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "left_out_events_pkey" PRIMARY KEY ("workspace_id", "follower", "seq")
);
CREATE INDEX "left_out_events_due_idx" ON "left_out_events"("follower", "workspace_id", "seq") WHERE (is_due);

CREATE TABLE "repeats" (
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,
    "times" INTEGER NOT NULL,

    CONSTRAINT "repeats_pkey" PRIMARY KEY ("workspace_id", "seq")
);

CREATE TABLE "hidden_events" (
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,
    "task_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "hidden_events_pkey" PRIMARY KEY ("workspace_id", "seq")
);
CREATE INDEX "hidden_events_task_id_seq_idx" ON "hidden_events"("task_id", "seq");

CREATE TABLE "tasks" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "subject_id" TEXT NOT NULL,
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "tasks_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "tasks_workspace_id_id_idx" ON "tasks"("workspace_id", "id");
CREATE INDEX "tasks_due_at_idx" ON "tasks"("due_at") WHERE (finished_at IS NULL);

-- A replay's cancellation that a crash cut short is finished by a task.
INSERT INTO "tasks" ("id", "workspace_id", "kind", "subject_id", "created_at", "due_at")
SELECT 'tsk_' || substr("id", 5), "workspace_id", 'cancel_replay', "id", "cancelled_at", "cancelled_at"
FROM "replays" WHERE "cancelled_at" IS NOT NULL AND "finished_at" IS NULL;

COMMIT;
