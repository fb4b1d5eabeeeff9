BEGIN;

ALTER TYPE "key_scope" ADD VALUE 'send';

ALTER TABLE "workspaces"
  ADD COLUMN "parent_id" UUID,
  ADD COLUMN "external_id" TEXT,
  ADD COLUMN "metadata" JSONB NOT NULL DEFAULT '{}',
  ADD COLUMN "sealed_access_token" TEXT,
  ADD COLUMN "deleted_at" TIMESTAMPTZ(3);
CREATE INDEX "workspaces_parent_id_created_at_id_idx" ON "workspaces"("parent_id", "created_at", "id");
CREATE UNIQUE INDEX "workspaces_parent_id_external_id_key" ON "workspaces"("parent_id", "external_id");
ALTER TABLE "workspaces" ADD CONSTRAINT "workspaces_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "connections" ADD CONSTRAINT "connections_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "endpoints"
  ADD COLUMN "for_clients" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "original_id" UUID,
  ADD COLUMN "external_id" TEXT,
  ADD COLUMN "metadata" JSONB NOT NULL DEFAULT '{}';
DROP INDEX "endpoints_workspace_id_idx";
CREATE UNIQUE INDEX "endpoints_workspace_id_external_id_key" ON "endpoints"("workspace_id", "external_id");
CREATE UNIQUE INDEX "endpoints_original_id_workspace_id_key" ON "endpoints"("original_id", "workspace_id");

CREATE INDEX "stat_tallies_outstanding_idx" ON "stat_tallies"("workspace_id") WHERE (amount > 0 AND (measure = 'unresolved' OR measure = 'live:waiting' OR measure = 'replay:waiting'));

CREATE TABLE "client_accounts" (
    "parent_id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "waba_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "client_accounts_pkey" PRIMARY KEY ("parent_id", "waba_id")
);
CREATE INDEX "client_accounts_workspace_id_idx" ON "client_accounts"("workspace_id");
ALTER TABLE "client_accounts" ADD CONSTRAINT "client_accounts_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE TABLE "client_files" (
    "workspace_id" UUID NOT NULL,
    "mark" UUID NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "phone_number_id" TEXT NOT NULL,

    CONSTRAINT "client_files_pkey" PRIMARY KEY ("workspace_id", "mark")
);
CREATE INDEX "client_files_expires_at_idx" ON "client_files"("expires_at");

CREATE TABLE "portal_links" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "role" "role" NOT NULL,
    "token_hash" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "used_at" TIMESTAMPTZ(3),

    CONSTRAINT "portal_links_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "portal_links_token_hash_key" ON "portal_links"("token_hash");
CREATE INDEX "portal_links_workspace_id_idx" ON "portal_links"("workspace_id");
ALTER TABLE "portal_links" ADD CONSTRAINT "portal_links_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "logins" ALTER COLUMN "user_id" DROP NOT NULL, ADD COLUMN "portal_link_id" TEXT COLLATE "C";
CREATE UNIQUE INDEX "logins_portal_link_id_key" ON "logins"("portal_link_id");
ALTER TABLE "logins" ADD CONSTRAINT "logins_portal_link_id_fkey" FOREIGN KEY ("portal_link_id") REFERENCES "portal_links"("id") ON DELETE CASCADE ON UPDATE CASCADE;

COMMIT;
