BEGIN;

ALTER TABLE "log_heads" ADD COLUMN "has_news" BOOLEAN NOT NULL DEFAULT false;
CREATE INDEX "log_heads_has_news_idx" ON "log_heads"("has_news") WHERE (has_news);

CREATE TABLE "automations" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "enabled_after_seq" BIGINT,
    "cooldown_minutes" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "event_types" TEXT[],
    "filter" TEXT,
    "hours" TEXT,
    "actions" TEXT NOT NULL,
    "external_id" TEXT COLLATE "C",
    "metadata" JSONB NOT NULL DEFAULT '{}',

    CONSTRAINT "automations_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "automations_workspace_id_external_id_key" ON "automations"("workspace_id", "external_id");

CREATE TABLE "automation_runs" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "event_seq" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "acted_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),
    "version" INTEGER NOT NULL DEFAULT 0,
    "automation_id" TEXT COLLATE "C" NOT NULL,
    "automation_name" TEXT NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "event_type" TEXT COLLATE "C" NOT NULL,
    "conversation_id" TEXT COLLATE "C",
    "status" TEXT COLLATE "C" NOT NULL,
    "acted" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "actions" TEXT NOT NULL,

    CONSTRAINT "automation_runs_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "automation_runs_workspace_id_event_seq_automation_id_key" ON "automation_runs"("workspace_id", "event_seq", "automation_id");
CREATE INDEX "automation_runs_workspace_id_id_idx" ON "automation_runs"("workspace_id", "id");
CREATE INDEX "automation_runs_workspace_id_status_id_idx" ON "automation_runs"("workspace_id", "status", "id");
CREATE INDEX "automation_runs_automation_id_id_idx" ON "automation_runs"("automation_id", "id");
CREATE INDEX "automation_runs_conversation_id_acted_at_idx" ON "automation_runs"("conversation_id", "acted_at") WHERE (acted_at IS NOT NULL);

COMMIT;
