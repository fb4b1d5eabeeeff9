BEGIN;

-- Mail waits in the outbox, like every other effect.
INSERT INTO outbox (kind, subject_id, due_at, attempt_count)
SELECT 'mail', id, due_at, attempt_count FROM mail WHERE state = 'waiting' ORDER BY id;
ALTER TABLE "mail" DROP COLUMN "due_at", DROP COLUMN "leased_until";
CREATE INDEX "mail_created_at_idx" ON "mail"("created_at") WHERE (state = 'waiting' OR state = 'failed');
CREATE INDEX "outbox_workspace_id_idx" ON "outbox"("workspace_id");

ALTER TABLE "alerts"
    ADD COLUMN "remedy" TEXT,
    ADD COLUMN "facts" JSON NOT NULL DEFAULT '[]',
    ADD COLUMN "action" TEXT NOT NULL DEFAULT 'Open',
    ADD COLUMN "follows_id" TEXT COLLATE "C",
    ADD COLUMN "times_opened" INTEGER NOT NULL DEFAULT 1,
    ADD COLUMN "mailed_parent" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "resolved_at" TIMESTAMPTZ(3);

ALTER TABLE "alert_topics"
    ADD COLUMN "is_open" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "has_turned" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "as_of" TIMESTAMPTZ(3),
    ADD COLUMN "alert_id" TEXT COLLATE "C";

-- The latest alert about each thing starts open, and the first check resolves it if its cause is gone.
UPDATE alert_topics topic SET
    is_open = untold > 0 OR kind <> 'circuit_closed' AND (kind <> 'circuit_open' OR episode IS NOT NULL),
    alert_id = (
        SELECT max(id) FROM alerts
        WHERE workspace_id = topic.workspace_id AND kind = topic.kind AND coalesce(subject_id, '') = topic.subject_id
    );
UPDATE alerts SET resolved_at = created_at WHERE NOT EXISTS (
    SELECT FROM alert_topics WHERE alert_id = alerts.id AND is_open AND kind <> 'circuit_closed'
);

CREATE INDEX "alerts_open_idx" ON "alerts"("workspace_id", "id") WHERE (resolved_at IS NULL);
CREATE INDEX "alert_topics_kind_idx" ON "alert_topics"("kind") WHERE (is_open);
CREATE INDEX "alert_topics_has_turned_idx" ON "alert_topics"("has_turned") WHERE (has_turned);

-- What Meta said before the upgrade may long be over, so it raises no alert.
INSERT INTO cursors (workspace_id, follower, seq) SELECT workspace_id, 'alerts', last_seq FROM log_heads;

ALTER TABLE "worker_heartbeats" ADD COLUMN "alive_since" TIMESTAMPTZ(3);

ALTER TABLE "endpoints" ADD COLUMN "backlog_alert_minutes" INTEGER DEFAULT 60;
CREATE INDEX "endpoints_circuit_opened_at_idx" ON "endpoints"("circuit_opened_at") WHERE (circuit_opened_at IS NOT NULL);

CREATE TABLE "alert_channels" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "name" TEXT,
    "sealed_url" TEXT NOT NULL,
    "sealed_key" TEXT,
    "kinds" TEXT[],
    "external_id" TEXT,
    "metadata" JSONB NOT NULL DEFAULT '{}',
    "failures" INTEGER NOT NULL DEFAULT 0,
    "last_error" TEXT,
    "last_sent_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alert_channels_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "alert_channels_workspace_id_external_id_key" ON "alert_channels"("workspace_id", "external_id");
CREATE INDEX "alert_channels_failures_idx" ON "alert_channels"("failures") WHERE (failures > 0);

CREATE TABLE "channel_messages" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "channel_id" TEXT COLLATE "C" NOT NULL,
    "alert_id" TEXT COLLATE "C" NOT NULL,
    "opening_id" TEXT COLLATE "C",
    "awaits_resolve" BOOLEAN NOT NULL,
    "news" JSON NOT NULL,
    "state" TEXT NOT NULL DEFAULT 'waiting',
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "channel_messages_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "channel_messages_workspace_id_idx" ON "channel_messages"("workspace_id");
CREATE INDEX "channel_messages_channel_id_state_idx" ON "channel_messages"("channel_id", "state");
CREATE INDEX "channel_messages_alert_id_idx" ON "channel_messages"("alert_id") WHERE (awaits_resolve);
ALTER TABLE "channel_messages" ADD CONSTRAINT "channel_messages_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "alert_channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "recent_sends" (
    "workspace_id" UUID NOT NULL,
    "phone_number_id" TEXT COLLATE "C" NOT NULL,
    "sends" JSON NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "recent_sends_pkey" PRIMARY KEY ("workspace_id","phone_number_id")
);

COMMIT;
