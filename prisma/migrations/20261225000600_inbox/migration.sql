BEGIN;

ALTER TABLE "bodies" ADD COLUMN     "has_repeats" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "events" ADD COLUMN     "is_redacted" BOOLEAN NOT NULL DEFAULT false;

CREATE TABLE "inbox_cursors" (
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL DEFAULT 0,
    "quiet_through" BIGINT NOT NULL DEFAULT 0,
    "is_clearing" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "inbox_cursors_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "contacts" (
    "workspace_id" UUID NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "review_seq" BIGINT NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "claims" TEXT NOT NULL,
    "merged_ids" TEXT[],
    "terms" tsvector,

    CONSTRAINT "contacts_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "contact_keys" (
    "workspace_id" UUID NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "contact_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "contact_keys_pkey" PRIMARY KEY ("workspace_id","key")
);

CREATE TABLE "conversations" (
    "workspace_id" UUID NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "active_at" TIMESTAMPTZ(3) NOT NULL,
    "last_message_at" TIMESTAMPTZ(3),
    "last_inbound_at" TIMESTAMPTZ(3),
    "warn_at" TIMESTAMPTZ(3),
    "resolved_seq" BIGINT NOT NULL DEFAULT 0,
    "is_resolved" BOOLEAN NOT NULL DEFAULT false,
    "id" TEXT COLLATE "C" NOT NULL,
    "contact_id" TEXT COLLATE "C",
    "group_id" TEXT COLLATE "C",
    "phone_number_id" TEXT COLLATE "C",
    "waba_id" TEXT,
    "merged_ids" TEXT[],

    CONSTRAINT "conversations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "messages" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "first_seq" BIGINT NOT NULL,
    "sent_at" TIMESTAMPTZ(3),
    "certainty" SMALLINT NOT NULL,
    "has_failed" BOOLEAN NOT NULL,
    "conversation_id" TEXT COLLATE "C",
    "seqs" BIGINT[],
    "copies" TEXT[],

    CONSTRAINT "messages_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "usage_days" (
    "workspace_id" UUID NOT NULL,
    "day" DATE NOT NULL,
    "phone_number_id" TEXT COLLATE "C" NOT NULL,
    "waba_id" TEXT,
    "received" INTEGER NOT NULL,
    "echoed" INTEGER NOT NULL,
    "sent" INTEGER NOT NULL,
    "delivered" INTEGER NOT NULL,
    "read" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,

    CONSTRAINT "usage_days_pkey" PRIMARY KEY ("workspace_id","day","phone_number_id")
);

CREATE TABLE "snapshots" (
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,
    "oldest_seq" BIGINT NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "snapshots_pkey" PRIMARY KEY ("workspace_id","seq")
);

CREATE INDEX "contacts_workspace_id_id_idx" ON "contacts"("workspace_id", "id");

CREATE INDEX "contacts_workspace_id_review_seq_idx" ON "contacts"("workspace_id", "review_seq");

CREATE INDEX "contacts_terms_idx" ON "contacts" USING GIN ("terms");

CREATE INDEX "conversations_workspace_id_is_resolved_active_at_id_idx" ON "conversations"("workspace_id", "is_resolved", "active_at", "id");

CREATE INDEX "conversations_phone_number_id_is_resolved_active_at_idx" ON "conversations"("phone_number_id", "is_resolved", "active_at");

CREATE INDEX "conversations_contact_id_idx" ON "conversations"("contact_id") WHERE (contact_id IS NOT NULL);

CREATE INDEX "conversations_group_id_idx" ON "conversations"("group_id") WHERE (group_id IS NOT NULL);

CREATE INDEX "conversations_warn_at_idx" ON "conversations"("warn_at") WHERE (warn_at IS NOT NULL);

CREATE INDEX "messages_workspace_id_first_seq_idx" ON "messages"("workspace_id", "first_seq");

CREATE INDEX "messages_conversation_id_sent_at_first_seq_idx" ON "messages"("conversation_id", "sent_at", "first_seq");

CREATE INDEX "messages_workspace_id_has_failed_first_seq_idx" ON "messages"("workspace_id", "has_failed", "first_seq") WHERE (has_failed);

CREATE INDEX "snapshots_workspace_id_oldest_seq_idx" ON "snapshots"("workspace_id", "oldest_seq");

CREATE INDEX "bodies_workspace_id_has_repeats_seq_idx" ON "bodies"("workspace_id", "has_repeats", "seq") WHERE (has_repeats);

CREATE INDEX "events_workspace_id_group_id_idx" ON "events"("workspace_id", "group_id") WHERE (group_id IS NOT NULL);

-- Room on each page lets a row be updated in place.
ALTER TABLE "inbox_cursors" SET (fillfactor = 20);
ALTER TABLE "contacts" SET (fillfactor = 50);
ALTER TABLE "messages" SET (fillfactor = 90);

COMMIT;
