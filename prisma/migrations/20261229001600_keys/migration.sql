BEGIN;

ALTER TABLE "instance"
    ADD COLUMN "sealed_former_keys" TEXT,
    ADD COLUMN "is_resealing" BOOLEAN NOT NULL DEFAULT false;

CREATE UNLOGGED TABLE "key_holders" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "key_checks" TEXT[],
    "sealing_check" TEXT,
    "reports" INTEGER NOT NULL DEFAULT 1,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "key_holders_pkey" PRIMARY KEY ("id")
);

ALTER TABLE "idempotent_requests" RENAME COLUMN "fingerprint" TO "sealed_fingerprint";

ALTER TABLE "events" ADD COLUMN "traceparent" TEXT;

COMMIT;
