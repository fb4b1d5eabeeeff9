BEGIN;

CREATE TYPE "mail_state" AS ENUM ('waiting', 'sent', 'saved', 'failed');

CREATE TABLE "mail" (
    "id" TEXT COLLATE "C" NOT NULL,
    "recipients" TEXT[],
    "remaining" TEXT[],
    "sealed_content" TEXT,
    "state" "mail_state" NOT NULL DEFAULT 'waiting',
    "attempt_count" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "leased_until" TIMESTAMPTZ(3),
    "last_error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "mail_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "alert_topics" (
    "workspace_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "subject_id" TEXT COLLATE "C" NOT NULL,
    "untold" INTEGER NOT NULL,
    "facts" JSON NOT NULL,
    "episode" TEXT,
    "quiet_until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alert_topics_pkey" PRIMARY KEY ("workspace_id","kind","subject_id")
);

CREATE TABLE "alerts" (
    "id" TEXT COLLATE "C" NOT NULL,
    "workspace_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "subject_id" TEXT COLLATE "C",
    "count" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "link" TEXT NOT NULL,
    "mail_id" TEXT COLLATE "C",
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "worker_heartbeats" (
    "id" UUID NOT NULL,
    "beat_at" TIMESTAMPTZ(3) NOT NULL,
    "stopped_at" TIMESTAMPTZ(3),

    CONSTRAINT "worker_heartbeats_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "stat_deltas" (
    "workspace_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "amount" BIGINT NOT NULL,
    "measure" TEXT NOT NULL
);

CREATE TABLE "stat_buckets" (
    "workspace_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "width_ms" INTEGER NOT NULL,
    "counts" JSONB NOT NULL,

    CONSTRAINT "stat_buckets_pkey" PRIMARY KEY ("workspace_id","width_ms","starts_at","endpoint_id")
);

CREATE TABLE "stat_tallies" (
    "workspace_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "amount" BIGINT NOT NULL,
    "measure" TEXT NOT NULL,

    CONSTRAINT "stat_tallies_pkey" PRIMARY KEY ("workspace_id","endpoint_id","measure")
);

CREATE TABLE "dead_letters" (
    "workspace_id" UUID NOT NULL,
    "endpoint_id" UUID NOT NULL,
    "event_seq" BIGINT NOT NULL,
    "original_at" TIMESTAMPTZ(3),
    "dismissed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "dead_letters_pkey" PRIMARY KEY ("endpoint_id","event_seq")
);

CREATE INDEX "mail_due_at_idx" ON "mail"("due_at") WHERE (state = 'waiting');

CREATE INDEX "mail_finished_at_idx" ON "mail"("finished_at");

CREATE INDEX "alert_topics_quiet_until_idx" ON "alert_topics"("quiet_until") WHERE (untold > 0);

CREATE INDEX "alerts_workspace_id_id_idx" ON "alerts"("workspace_id", "id");

CREATE INDEX "alerts_workspace_id_kind_id_idx" ON "alerts"("workspace_id", "kind", "id");

CREATE INDEX "alerts_mail_id_idx" ON "alerts"("mail_id");

ALTER TABLE "alerts" ADD CONSTRAINT "alerts_mail_id_fkey" FOREIGN KEY ("mail_id") REFERENCES "mail"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- Every row here is soon deleted. Truncating the emptied table would lock out ingest, so vacuum leaves the space.
ALTER TABLE "stat_deltas" SET (
    autovacuum_vacuum_scale_factor = 0,
    autovacuum_vacuum_threshold = 5000,
    autovacuum_vacuum_cost_delay = 0,
    vacuum_truncate = false
);

-- Room on each page lets the counts be updated in place.
ALTER TABLE "stat_buckets" SET (fillfactor = 80);
ALTER TABLE "stat_tallies" SET (fillfactor = 40);

-- One statement sees each change either as a delta or folded, so a sum over this is exact.
CREATE VIEW stat_totals AS
    SELECT workspace_id, endpoint_id, at, amount, measure FROM stat_tallies
    UNION ALL
    SELECT workspace_id, endpoint_id, at, amount, measure FROM stat_deltas;

CREATE FUNCTION add_counts(jsonb, jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT $1 || jsonb_object_agg(key, value::bigint + coalesce(($1 -> key)::bigint, 0)) FROM jsonb_each($2)
$$;

-- Four bins to each doubling. lib/stats/percentiles.ts has the inverse.
CREATE FUNCTION duration_bin(milliseconds float8) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT round(4 * ln(greatest(milliseconds, 1)) / ln(2))::int::text
$$;

CREATE FUNCTION delivery_measures(status delivery_status, is_replay boolean, cancel_reason text, took interval)
RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT CASE
        WHEN status IN ('pending', 'failed') AND is_replay THEN ARRAY['replay:waiting']
        WHEN status IN ('pending', 'failed') THEN ARRAY['live:waiting']
        WHEN is_replay THEN ARRAY['replay:' || status::text]
        WHEN status = 'succeeded' THEN ARRAY['live:succeeded', 'latency:' || duration_bin(date_part('epoch', took) * 1000)]
        WHEN cancel_reason = 'replay_succeeded' THEN ARRAY['live:cancelled', 'superseded']
        ELSE ARRAY['live:' || status::text]
    END
$$;

-- These two add the new rows and subtract the old, and never join them: a trigger keeps its first plan, and a
-- join that was planned for one row would take quadratic time on a large statement.
CREATE FUNCTION count_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
        SELECT workspace_id, '00000000-0000-0000-0000-000000000000', at, measure, amount
        FROM (
            SELECT workspace_id, max(created_at) AS at, count(*) AS events, sum(times_received - 1) AS repeats
            FROM new_rows GROUP BY workspace_id, date_bin('1 minute', created_at, 'epoch')
        ) added, LATERAL (VALUES ('received', events), ('duplicates', repeats)) counted(measure, amount)
        WHERE amount <> 0;
    ELSE
        INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
        SELECT workspace_id, '00000000-0000-0000-0000-000000000000', max(created_at), 'duplicates', sum(times)
        FROM (
            SELECT workspace_id, created_at, times_received AS times FROM new_rows
            UNION ALL
            SELECT workspace_id, created_at, -times_received FROM old_rows
        ) changed
        GROUP BY workspace_id, date_bin('1 minute', created_at, 'epoch') HAVING sum(times) > 0;
    END IF;
    RETURN NULL;
END
$$;

CREATE FUNCTION count_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
        SELECT workspace_id, endpoint_id, max(created_at), measure, sum(amount)
        FROM (
            SELECT workspace_id, endpoint_id, created_at, count(*) AS amount,
                unnest(delivery_measures(status, is_replay, cancel_reason, finished_at - created_at)) AS measure
            FROM new_rows GROUP BY workspace_id, endpoint_id, created_at, status, is_replay, cancel_reason, finished_at
        ) added
        GROUP BY workspace_id, endpoint_id, date_bin('1 minute', created_at, 'epoch'), measure;
    ELSE
        INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
        SELECT workspace_id, endpoint_id, max(created_at), measure, sum(sign)
        FROM (
            SELECT workspace_id, endpoint_id, created_at, 1 AS sign,
                unnest(delivery_measures(status, is_replay, cancel_reason, finished_at - created_at)) AS measure
            FROM new_rows
            UNION ALL
            SELECT workspace_id, endpoint_id, created_at, -1,
                unnest(delivery_measures(status, is_replay, cancel_reason, finished_at - created_at))
            FROM old_rows
        ) changed
        GROUP BY workspace_id, endpoint_id, date_bin('1 minute', created_at, 'epoch'), measure HAVING sum(sign) <> 0;
    END IF;
    RETURN NULL;
END
$$;

-- Deletes are not counted, so a purge leaves the statistics as they were.
CREATE TRIGGER count_inserted AFTER INSERT ON events
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_events();
CREATE TRIGGER count_updated AFTER UPDATE ON events
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_events();
CREATE TRIGGER count_inserted AFTER INSERT ON deliveries
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_deliveries();
CREATE TRIGGER count_updated AFTER UPDATE ON deliveries
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_deliveries();

CREATE FUNCTION open_dead_letter() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH opened AS (
        INSERT INTO dead_letters AS letter (workspace_id, endpoint_id, event_seq, original_at)
        VALUES (NEW.workspace_id, NEW.endpoint_id, NEW.event_seq, CASE WHEN NOT NEW.is_replay THEN NEW.created_at END)
        ON CONFLICT (endpoint_id, event_seq) DO UPDATE SET dismissed = false WHERE letter.dismissed
        RETURNING 'unresolved'::text AS measure
    )
    INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
    SELECT NEW.workspace_id, NEW.endpoint_id, NEW.created_at, measure, 1
    FROM (SELECT measure FROM opened UNION ALL SELECT 'deaths') counted;
    IF NOT NEW.is_replay THEN
        -- A replay of the event may have died first.
        UPDATE dead_letters SET original_at = NEW.created_at
        WHERE endpoint_id = NEW.endpoint_id AND event_seq = NEW.event_seq AND original_at IS NULL;
    END IF;
    RETURN NULL;
END
$$ SET enable_seqscan = off SET plan_cache_mode = force_generic_plan;

CREATE FUNCTION close_dead_letter() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH closed AS (
        DELETE FROM dead_letters WHERE endpoint_id = NEW.endpoint_id AND event_seq = NEW.event_seq
        RETURNING original_at, dismissed
    )
    INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
    SELECT NEW.workspace_id, NEW.endpoint_id, NEW.created_at, 'unresolved', -1 FROM closed WHERE NOT dismissed
    UNION ALL
    SELECT NEW.workspace_id, NEW.endpoint_id, original_at, 'recovered', 1 FROM closed WHERE original_at IS NOT NULL;
    RETURN NULL;
END
$$ SET enable_seqscan = off SET plan_cache_mode = force_generic_plan;

CREATE TRIGGER died AFTER UPDATE OF status ON deliveries FOR EACH ROW
    WHEN (NEW.status = 'dead' AND OLD.status <> 'dead')
    EXECUTE FUNCTION open_dead_letter();
CREATE TRIGGER made_good AFTER UPDATE OF status ON deliveries FOR EACH ROW
    WHEN (NEW.status = 'succeeded' AND OLD.status <> 'succeeded' AND NEW.is_replay)
    EXECUTE FUNCTION close_dead_letter();

COMMIT;
