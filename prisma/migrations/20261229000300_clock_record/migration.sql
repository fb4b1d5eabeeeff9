BEGIN;

ALTER TABLE "workspaces" ADD COLUMN "clock_confirmed_at" TIMESTAMPTZ(3);

CREATE TABLE "clock_record" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "seen_at" TIMESTAMPTZ(3),
    "trusted_at" TIMESTAMPTZ(3) NOT NULL,
    "leapt_at" TIMESTAMPTZ(3),

    CONSTRAINT "clock_record_pkey" PRIMARY KEY ("id")
);

-- The very first start of this version may be the one with the wrong clock.
INSERT INTO "clock_record" ("trusted_at")
SELECT "last_ran" FROM greatest(
    (SELECT max("last_event_at") FROM "log_heads"),
    (SELECT max("beat_at") FROM "worker_heartbeats")
) "last_ran"
WHERE "last_ran" IS NOT NULL;

COMMIT;
