BEGIN;

CREATE TYPE "mail_state" AS ENUM ('waiting', 'sent', 'saved', 'failed');

CREATE TABLE "mail" (
    "id" TEXT COLLATE "C" NOT NULL,
    "recipients" TEXT[],
    "remaining" TEXT[],
    "sealed_content" TEXT,
    "state" "mail_state" NOT NULL DEFAULT 'waiting',
    "attempt_count" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "leased_until" TIMESTAMPTZ(3),
    "last_error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "mail_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "alert_topics" (
    "workspace_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "subject_id" TEXT COLLATE "C" NOT NULL,
    "untold" INTEGER NOT NULL,
    "facts" JSON NOT NULL,
    "episode" TEXT,
    "quiet_until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alert_topics_pkey" PRIMARY KEY ("workspace_id","kind","subject_id")
);

CREATE TABLE "alerts" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "subject_id" TEXT COLLATE "C",
    "count" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "link" TEXT NOT NULL,
    "mail_id" TEXT COLLATE "C",
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "worker_heartbeats" (
    "id" UUID NOT NULL,
    "beat_at" TIMESTAMPTZ(3) NOT NULL,
    "stopped_at" TIMESTAMPTZ(3),

    CONSTRAINT "worker_heartbeats_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "mail_due_at_idx" ON "mail"("due_at") WHERE (state = 'waiting');

CREATE INDEX "mail_finished_at_idx" ON "mail"("finished_at");

CREATE INDEX "alert_topics_quiet_until_idx" ON "alert_topics"("quiet_until") WHERE (untold > 0);

CREATE INDEX "alerts_workspace_id_id_idx" ON "alerts"("workspace_id", "id");

CREATE INDEX "alerts_workspace_id_kind_id_idx" ON "alerts"("workspace_id", "kind", "id");

CREATE INDEX "alerts_mail_id_idx" ON "alerts"("mail_id");

ALTER TABLE "alerts" ADD CONSTRAINT "alerts_mail_id_fkey" FOREIGN KEY ("mail_id") REFERENCES "mail"("id") ON DELETE SET NULL ON UPDATE CASCADE;

COMMIT;
