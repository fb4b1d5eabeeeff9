BEGIN;

CREATE TABLE "purge_marks" (
    "workspace_id" UUID NOT NULL,
    "expired_before" TIMESTAMPTZ(3) NOT NULL,
    "erased_seq" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "purge_marks_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "replays" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "filters" JSONB NOT NULL,
    "queued" INTEGER NOT NULL,
    "skipped_expired" INTEGER NOT NULL,
    "skipped_in_progress" INTEGER NOT NULL,
    "next_from_seq" BIGINT,
    "created_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "cancelled_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),
    "progress" JSONB,

    CONSTRAINT "replays_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "replays_workspace_id_id_idx" ON "replays"("workspace_id", "id");

CREATE INDEX "replays_unfinished_idx" ON "replays"("id") WHERE (finished_at IS NULL);

COMMIT;
