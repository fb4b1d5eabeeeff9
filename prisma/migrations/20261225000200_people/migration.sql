BEGIN;

ALTER TABLE "users" DROP COLUMN "login_version",
ADD COLUMN     "email_proven" BOOLEAN NOT NULL DEFAULT true;

ALTER TABLE "api_keys" ADD COLUMN     "created_by" TEXT;

CREATE UNLOGGED TABLE "rate_limits" (
    "key" TEXT COLLATE "C" NOT NULL,
    "count" INTEGER NOT NULL,
    "ends_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "rate_limits_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "idempotent_requests" (
    "id" TEXT COLLATE "C" NOT NULL,
    "request_id" TEXT NOT NULL,
    "workspace_id" UUID,
    "fingerprint" TEXT NOT NULL,
    "status" SMALLINT,
    "sealed_answer" TEXT,
    "mentions" TEXT[],
    "erased" BOOLEAN NOT NULL DEFAULT false,
    "alive_until" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "idempotent_requests_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "logins" (
    "id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "logins_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "password_resets" (
    "token_hash" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "password_resets_pkey" PRIMARY KEY ("token_hash")
);

CREATE TABLE "invitations" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "role" "role" NOT NULL,
    "token_hash" TEXT COLLATE "C" NOT NULL,
    "invited_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "invitations_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "idempotent_requests_workspace_id_idx" ON "idempotent_requests"("workspace_id");

CREATE INDEX "idempotent_requests_expires_at_idx" ON "idempotent_requests"("expires_at");

CREATE INDEX "idempotent_requests_mentions_idx" ON "idempotent_requests" USING GIN ("mentions");

CREATE INDEX "logins_user_id_idx" ON "logins"("user_id");

CREATE INDEX "password_resets_user_id_idx" ON "password_resets"("user_id");

CREATE UNIQUE INDEX "invitations_token_hash_key" ON "invitations"("token_hash");

CREATE UNIQUE INDEX "invitations_workspace_id_email_key" ON "invitations"("workspace_id", "email");

CREATE INDEX "audit_entries_workspace_id_action_id_idx" ON "audit_entries"("workspace_id", "action", "id");

CREATE INDEX "audit_entries_workspace_id_actor_id_id_idx" ON "audit_entries"("workspace_id", "actor_id", "id");

CREATE INDEX "audit_entries_workspace_id_target_id_id_idx" ON "audit_entries"("workspace_id", "target_id", "id");

ALTER TABLE "logins" ADD CONSTRAINT "logins_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "password_resets" ADD CONSTRAINT "password_resets_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "invitations" ADD CONSTRAINT "invitations_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

COMMIT;
