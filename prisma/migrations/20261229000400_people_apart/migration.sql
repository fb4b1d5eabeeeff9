BEGIN;

CREATE TABLE "erased_messages" (
    "mark" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,

    CONSTRAINT "erased_messages_pkey" PRIMARY KEY ("mark")
);
CREATE INDEX "erased_messages_workspace_id_seq_idx" ON "erased_messages"("workspace_id", "seq");

-- A phone number can lead to each of the people who have had it.
ALTER TABLE "contact_keys" DROP CONSTRAINT "contact_keys_pkey",
    ADD CONSTRAINT "contact_keys_pkey" PRIMARY KEY ("workspace_id", "key", "contact_id");

ALTER TABLE "messages" ADD COLUMN "stem" BIGINT;
CREATE INDEX "messages_stem_idx" ON "messages"("stem") WHERE (stem IS NOT NULL);

CREATE TABLE "groups" (
    "workspace_id" UUID NOT NULL,
    "named_at" TIMESTAMPTZ(3) NOT NULL,
    "seq" BIGINT NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "subject" TEXT NOT NULL,
    "terms" tsvector,

    CONSTRAINT "groups_pkey" PRIMARY KEY ("workspace_id", "id")
);
CREATE INDEX "groups_workspace_id_seq_idx" ON "groups"("workspace_id", "seq");
CREATE INDEX "groups_terms_idx" ON "groups" USING GIN ("terms");

-- The worker rebuilds each inbox, which parts the people and joins the messages that earlier rules got wrong.
UPDATE "cursors" SET "quiet_through" = greatest("seq", "quiet_through"), "seq" = 0, "is_clearing" = TRUE WHERE "follower" = 'inbox';
UPDATE "left_out_events" SET "is_due" = TRUE WHERE "follower" = 'inbox';

COMMIT;
