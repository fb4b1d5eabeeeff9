BEGIN;

CREATE TYPE "connection_mode" AS ENUM ('inbox', 'forward', 'direct');

CREATE TABLE "connections" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "source_id" TEXT COLLATE "C" NOT NULL,
    "waba_id" TEXT COLLATE "C" NOT NULL,
    "phone_number_id" TEXT COLLATE "C" NOT NULL,
    "display_phone_number" TEXT,
    "verified_name" TEXT,
    "mode" "connection_mode" NOT NULL DEFAULT 'inbox',
    "direct_url" TEXT,
    "sealed_verify_token" TEXT,
    "number_override" TEXT,
    "account_override" TEXT,
    "app_callback" TEXT,
    "is_subscribed" BOOLEAN,
    "route_read_at" TIMESTAMPTZ(3),
    "route_error" TEXT,
    "next_check_at" TIMESTAMPTZ(3) NOT NULL,
    "drifted_at" TIMESTAMPTZ(3),
    "busy_until" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "connections_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "relays" (
    "id" TEXT COLLATE "C" NOT NULL,
    "connection_id" TEXT COLLATE "C" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "fields" TEXT[],
    "size_bytes" INTEGER NOT NULL,
    "result" TEXT NOT NULL,
    "http_status" SMALLINT,
    "error" TEXT,

    CONSTRAINT "relays_pkey" PRIMARY KEY ("connection_id", "id")
);

ALTER TABLE "endpoints" ADD COLUMN "connection_id" TEXT COLLATE "C", ADD COLUMN "sealed_verify_token" TEXT;
ALTER TABLE "attempts" ADD COLUMN "format" TEXT NOT NULL DEFAULT 'whabuzz';
ALTER TABLE "log_heads" ADD COLUMN "modes_version" INTEGER NOT NULL DEFAULT 0;

CREATE UNIQUE INDEX "connections_workspace_id_phone_number_id_key" ON "connections"("workspace_id", "phone_number_id");
CREATE INDEX "connections_workspace_id_id_idx" ON "connections"("workspace_id", "id");
CREATE INDEX "connections_source_id_waba_id_idx" ON "connections"("source_id", "waba_id");
CREATE INDEX "connections_next_check_at_idx" ON "connections"("next_check_at");
CREATE UNIQUE INDEX "endpoints_connection_id_key" ON "endpoints"("connection_id");

ALTER TABLE "connections" ADD CONSTRAINT "connections_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "relays" ADD CONSTRAINT "relays_connection_id_fkey" FOREIGN KEY ("connection_id") REFERENCES "connections"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "endpoints" ADD CONSTRAINT "endpoints_connection_id_fkey" FOREIGN KEY ("connection_id") REFERENCES "connections"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

COMMIT;
