BEGIN;

ALTER TABLE "workspaces" ADD COLUMN "archive_media" BOOLEAN NOT NULL DEFAULT false;

CREATE TYPE "media_state" AS ENUM ('waiting', 'kept', 'lost', 'discarded');

CREATE TABLE "media_files" (
    "id" UUID NOT NULL DEFAULT gen_random_uuid(),
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,
    "give_up_at" TIMESTAMPTZ(3) NOT NULL,
    "state" "media_state" NOT NULL DEFAULT 'waiting',
    "size" INTEGER,
    "media_id" TEXT COLLATE "C",
    "phone_number_id" TEXT COLLATE "C",
    "sha256" TEXT,
    "mime_type" TEXT,
    "problem" TEXT,

    CONSTRAINT "media_files_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "media_files_workspace_id_seq_media_id_key" ON "media_files"("workspace_id", "seq", "media_id");
CREATE INDEX "media_files_workspace_id_media_id_idx" ON "media_files"("workspace_id", "media_id");
CREATE INDEX "media_files_state_workspace_id_seq_idx" ON "media_files"("state", "workspace_id", "seq") WHERE (state <> 'kept');

-- Unlogged, so that a backup does not carry the folders of one installation into another.
CREATE UNLOGGED TABLE "data_folders" (
    "id" UUID NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "data_folders_pkey" PRIMARY KEY ("id")
);

COMMIT;
