BEGIN;

ALTER TABLE "users" ADD COLUMN "entra_id" TEXT COLLATE "C";

CREATE UNIQUE INDEX "users_entra_id_key" ON "users"("entra_id");

COMMIT;
