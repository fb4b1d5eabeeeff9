BEGIN;

CREATE TABLE "outbox" (
    "id" BIGSERIAL NOT NULL,
    "workspace_id" UUID,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "leased_until" TIMESTAMPTZ(3),
    "attempt_count" INTEGER NOT NULL DEFAULT 0,
    "kind" TEXT COLLATE "C" NOT NULL,
    "subject_id" TEXT COLLATE "C" NOT NULL,
    "line" TEXT COLLATE "C",

    CONSTRAINT "outbox_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "outbox_kind_due_at_id_idx" ON "outbox"("kind", "due_at", "id");
CREATE INDEX "outbox_kind_line_id_idx" ON "outbox"("kind", "line", "id") WHERE (line IS NOT NULL);

COMMIT;
