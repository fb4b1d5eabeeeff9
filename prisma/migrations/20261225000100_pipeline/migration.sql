BEGIN;

-- Ids are compared as bytes (COLLATE "C"): it is faster, and it is the order in which ULIDs sort by time.

CREATE SCHEMA IF NOT EXISTS "public";

CREATE TYPE "delivery_status" AS ENUM ('pending', 'failed', 'succeeded', 'dead', 'cancelled');

CREATE TYPE "endpoint_status" AS ENUM ('pending_verification', 'active', 'disabled');

CREATE TYPE "role" AS ENUM ('owner', 'operator', 'viewer');

CREATE TYPE "key_scope" AS ENUM ('read', 'write');

CREATE TABLE "deliveries" (
    "workspace_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "event_seq" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),
    "status" "delivery_status" NOT NULL DEFAULT 'pending',
    "attempt_count" INTEGER NOT NULL DEFAULT 0,
    "last_http_status" SMALLINT,
    "is_replay" BOOLEAN NOT NULL DEFAULT false,
    "id" TEXT COLLATE "C" NOT NULL,
    "event_type" TEXT COLLATE "C" NOT NULL,
    "last_error" TEXT,
    "replay_id" TEXT COLLATE "C",
    "cancel_reason" TEXT,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("workspace_id","id")
);

CREATE TABLE "backlog" (
    "endpoint_id" UUID NOT NULL,
    "event_seq" BIGINT NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "horizon_from" TIMESTAMPTZ(3) NOT NULL,
    "lease_id" BIGINT,
    "attempt_count" INTEGER NOT NULL DEFAULT 0,
    "is_replay" BOOLEAN NOT NULL DEFAULT false,
    "pulled_forward" BOOLEAN NOT NULL DEFAULT false,
    "delivery_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "backlog_pkey" PRIMARY KEY ("delivery_id")
);

CREATE TABLE "attempts" (
    "workspace_id" UUID NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "number" INTEGER NOT NULL,
    "duration_ms" INTEGER NOT NULL,
    "http_status" SMALLINT,
    "included_raw" BOOLEAN NOT NULL,
    "delivery_id" TEXT COLLATE "C" NOT NULL,
    "error" TEXT,
    "url" TEXT NOT NULL,
    "request_headers" JSON NOT NULL,
    "response_headers" JSON,
    "body_excerpt" BYTEA,

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("delivery_id","number")
);

CREATE TABLE "endpoints" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "description" TEXT,
    "format" TEXT NOT NULL DEFAULT 'whabuzz',
    "event_types" TEXT[],
    "phone_number_ids" TEXT[],
    "include_raw" BOOLEAN,
    "sealed_headers" TEXT,
    "max_concurrency" INTEGER NOT NULL,
    "rate_limit_per_second" INTEGER,
    "sealed_secret" TEXT NOT NULL,
    "sealed_previous_secret" TEXT,
    "previous_secret_expires_at" TIMESTAMPTZ(3),
    "status" "endpoint_status" NOT NULL,
    "verified_at" TIMESTAMPTZ(3),
    "last_verification" TEXT,
    "collects_from_seq" BIGINT,
    "stopped_at" TIMESTAMPTZ(3),
    "stopped_ms" BIGINT NOT NULL DEFAULT 0,
    "consecutive_failures" INTEGER NOT NULL DEFAULT 0,
    "circuit_opened_at" TIMESTAMPTZ(3),
    "next_probe_at" TIMESTAMPTZ(3),
    "next_send_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "endpoints_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "log_heads" (
    "workspace_id" UUID NOT NULL,
    "last_seq" BIGINT NOT NULL DEFAULT 0,
    "last_event_at" TIMESTAMPTZ(3),

    CONSTRAINT "log_heads_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "bodies" (
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "bodies_pkey" PRIMARY KEY ("workspace_id","seq")
);

CREATE TABLE "events" (
    "workspace_id" UUID NOT NULL,
    "seq" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,
    "body_seq" BIGINT,
    "times_received" INTEGER NOT NULL DEFAULT 1,
    "dedupe_hash" UUID,
    "is_test" BOOLEAN NOT NULL DEFAULT false,
    "only_endpoint_id" UUID,
    "id" TEXT COLLATE "C" NOT NULL,
    "type" TEXT COLLATE "C" NOT NULL,
    "source_id" TEXT,
    "phone_number_id" TEXT COLLATE "C",
    "waba_id" TEXT,
    "wamid" TEXT COLLATE "C",
    "wa_id" TEXT COLLATE "C",
    "user_id" TEXT COLLATE "C",
    "group_id" TEXT,
    "dedupe_key" TEXT,
    "data" BYTEA,

    CONSTRAINT "events_pkey" PRIMARY KEY ("workspace_id","seq")
);

CREATE TABLE "sources" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "app_id" TEXT,
    "sealed_app_secret" TEXT NOT NULL,
    "former_app_secrets" JSONB NOT NULL DEFAULT '[]',
    "sealed_access_token" TEXT,
    "sealed_verify_token" TEXT NOT NULL,
    "silence_alert_minutes" INTEGER,
    "last_handshake_at" TIMESTAMPTZ(3),
    "last_event_at" TIMESTAMPTZ(3),
    "signature_failures" BIGINT NOT NULL DEFAULT 0,
    "signature_failures_in_a_row" BIGINT NOT NULL DEFAULT 0,
    "last_signature_failure_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sources_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "workspaces" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "retention_days" INTEGER NOT NULL DEFAULT 90,
    "alert_emails" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "workspaces_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "users" (
    "id" TEXT COLLATE "C" NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT,
    "password_hash" TEXT,
    "login_version" INTEGER NOT NULL DEFAULT 1,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "memberships" (
    "workspace_id" UUID NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "role" "role" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "memberships_pkey" PRIMARY KEY ("workspace_id","user_id")
);

CREATE TABLE "api_keys" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "scope" "key_scope" NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "last_used_at" TIMESTAMPTZ(3),
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "audit_entries" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "actor_type" TEXT NOT NULL,
    "actor_id" TEXT,
    "actor_name" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "target_id" TEXT NOT NULL,
    "details" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "deliveries_endpoint_id_id_idx" ON "deliveries"("endpoint_id", "id");

CREATE INDEX "deliveries_workspace_id_event_seq_idx" ON "deliveries"("workspace_id", "event_seq");

CREATE INDEX "deliveries_workspace_id_status_id_idx" ON "deliveries"("workspace_id", "status" DESC, "id") WHERE (status <> 'succeeded');

CREATE INDEX "deliveries_workspace_id_last_http_status_id_idx" ON "deliveries"("workspace_id", "last_http_status", "id") WHERE (last_http_status <> 200);

CREATE INDEX "deliveries_workspace_id_event_type_id_idx" ON "deliveries"("workspace_id", "event_type", "id") WHERE (event_type <> 'message.status' AND event_type <> 'message.inbound');

CREATE INDEX "deliveries_workspace_id_is_replay_id_idx" ON "deliveries"("workspace_id", "is_replay", "id") WHERE (is_replay);

CREATE INDEX "deliveries_replay_id_status_idx" ON "deliveries"("replay_id", "status") WHERE (replay_id IS NOT NULL);

CREATE INDEX "backlog_endpoint_id_is_replay_due_at_idx" ON "backlog"("endpoint_id", "is_replay", "due_at");

CREATE INDEX "backlog_leased_idx" ON "backlog"("endpoint_id", "due_at") WHERE (lease_id IS NOT NULL);

CREATE INDEX "endpoints_workspace_id_idx" ON "endpoints"("workspace_id");

CREATE INDEX "events_workspace_id_type_seq_idx" ON "events"("workspace_id", "type", "seq");

CREATE INDEX "events_phone_number_id_seq_idx" ON "events"("phone_number_id", "seq") WHERE (phone_number_id IS NOT NULL);

CREATE INDEX "events_wa_id_seq_idx" ON "events"("wa_id", "seq") WHERE (wa_id IS NOT NULL);

CREATE INDEX "events_user_id_seq_idx" ON "events"("user_id", "seq") WHERE (user_id IS NOT NULL);

CREATE INDEX "events_wamid_idx" ON "events" USING HASH ("wamid");

CREATE UNIQUE INDEX "events_workspace_id_id_key" ON "events"("workspace_id", "id");

CREATE UNIQUE INDEX "events_dedupe_hash_key" ON "events"("dedupe_hash");

CREATE INDEX "sources_workspace_id_id_idx" ON "sources"("workspace_id", "id");

CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

CREATE INDEX "memberships_user_id_idx" ON "memberships"("user_id");

CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

CREATE INDEX "api_keys_workspace_id_id_idx" ON "api_keys"("workspace_id", "id");

CREATE INDEX "audit_entries_workspace_id_id_idx" ON "audit_entries"("workspace_id", "id");

ALTER TABLE "endpoints" ADD CONSTRAINT "endpoints_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "log_heads" ADD CONSTRAINT "log_heads_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "sources" ADD CONSTRAINT "sources_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "audit_entries" ADD CONSTRAINT "audit_entries_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Room on each page lets the counter be updated in place.
ALTER TABLE "log_heads" SET (fillfactor = 20);

-- Each delivery is updated once, which adds an entry beside its first. With this much room the two are merged in
-- place. With the default, every page splits and stays half empty.
ALTER INDEX "deliveries_pkey" SET (fillfactor = 75);
ALTER INDEX "deliveries_endpoint_id_id_idx" SET (fillfactor = 75);
ALTER INDEX "deliveries_workspace_id_event_seq_idx" SET (fillfactor = 65);

-- Every row here is soon deleted. Truncating the emptied table would lock out ingest, so vacuum leaves the space.
ALTER TABLE "backlog" SET (
    autovacuum_vacuum_scale_factor = 0.05,
    autovacuum_vacuum_threshold = 5000,
    autovacuum_vacuum_cost_delay = 0,
    vacuum_truncate = false
);

COMMIT;
