BEGIN;

-- No row is rewritten, so this takes no longer for a large log. Rows that are there stay as they are until they expire.
ALTER TABLE "events" ADD COLUMN "data_size" INTEGER, ADD COLUMN "raw_size" INTEGER, ADD COLUMN "raw" BYTEA;
ALTER TABLE "bodies" ADD COLUMN "size" INTEGER;
ALTER TABLE "attempts" ADD COLUMN "packed_request" TEXT, ADD COLUMN "packed_response" TEXT,
    ALTER COLUMN "request_headers" DROP NOT NULL;

COMMIT;
