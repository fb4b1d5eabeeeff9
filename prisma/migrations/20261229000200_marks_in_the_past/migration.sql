BEGIN;

-- A purge under a clock that ran ahead left its mark in the future, where it expires every new event.
UPDATE "purge_marks" mark SET "expired_before" = least(now(), (
    SELECT "created_at" + interval '1 millisecond' FROM "events" WHERE "workspace_id" = mark."workspace_id" AND "seq" = mark."erased_seq"
))
WHERE "expired_before" > now();

COMMIT;
