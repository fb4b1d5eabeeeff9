BEGIN;

ALTER TABLE "replays" ADD COLUMN "queueing_until_seq" BIGINT, ADD COLUMN "ended_by" TIMESTAMPTZ(3);

ALTER TABLE "endpoints" ADD COLUMN "previous_format" TEXT;

COMMIT;
