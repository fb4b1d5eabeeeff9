BEGIN;

ALTER TABLE "messages" ADD COLUMN "usage_bucket" UUID;

CREATE TABLE "usage_buckets" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "day" DATE NOT NULL,
    "messages" INTEGER NOT NULL,
    "progress" SMALLINT NOT NULL,
    "has_failed" BOOLEAN NOT NULL,
    "is_billable" BOOLEAN NOT NULL,
    "phone_number_id" TEXT COLLATE "C",
    "template" TEXT COLLATE "C",
    "category" TEXT COLLATE "C",
    "country" TEXT COLLATE "C",
    "error_code" TEXT COLLATE "C",
    "campaign" TEXT COLLATE "C",

    CONSTRAINT "usage_buckets_pkey" PRIMARY KEY ("id")
) WITH (fillfactor = 80);
CREATE INDEX "usage_buckets_workspace_id_day_campaign_idx" ON "usage_buckets"("workspace_id", "day", "campaign");

CREATE TABLE "usage_marks" (
    "message_id" UUID NOT NULL,
    "bucket_id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,

    CONSTRAINT "usage_marks_pkey" PRIMARY KEY ("message_id", "bucket_id")
);
CREATE INDEX "usage_marks_workspace_id_seq_idx" ON "usage_marks"("workspace_id", "seq");

-- The inbox counts what it applies from now on, and a task counts what it has applied already.
INSERT INTO "tasks" ("id", "workspace_id", "kind", "subject_id", "total", "created_at", "due_at")
SELECT 'tsk_' || substr(e."id", 5), c."workspace_id", 'count_usage', c."workspace_id"::text, greatest(c."seq", c."quiet_through"), now(), now()
FROM "cursors" c, LATERAL (
    SELECT "id" FROM "events"
    WHERE "workspace_id" = c."workspace_id" AND "type" IN ('message.status', 'message.outbound', 'message.echo') LIMIT 1
) e
WHERE c."follower" = 'inbox';

COMMIT;
