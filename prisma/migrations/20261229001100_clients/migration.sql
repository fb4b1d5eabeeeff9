BEGIN;

ALTER TABLE "workspaces" ADD COLUMN "parent_id" UUID;
CREATE INDEX "workspaces_parent_id_created_at_id_idx" ON "workspaces"("parent_id", "created_at", "id");
ALTER TABLE "workspaces" ADD CONSTRAINT "workspaces_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

COMMIT;
