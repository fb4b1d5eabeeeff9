import { gatherCopies } from "@/lib/access/clients/parents-endpoints";
import { raiseAlert, type Raising } from "@/lib/base/alerting/raise-alert";
import { NOBODY } from "@/lib/base/counting/measures";
import { exclusively, type Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";
import { BUCKETS } from "./buckets";

const BATCH = 50_000;

interface Folded {
  rows: number;
  deaths: { workspaceId: string; subjectId: string; count: number }[];
}

async function foldBatch(transaction: Transaction): Promise<boolean> {
  const [folded] = await transaction.$queryRaw<Folded[]>`
    WITH taken AS (
      DELETE FROM stat_deltas WHERE ctid = ANY (ARRAY(SELECT ctid FROM stat_deltas LIMIT ${BATCH})) RETURNING *
    ),
    minutes AS (
      SELECT workspace_id, endpoint_id, measure, max(at) AS at, sum(amount) AS amount FROM taken
      GROUP BY workspace_id, endpoint_id, measure, date_bin('1 minute', at, 'epoch')
    ),
    totals AS (
      SELECT workspace_id, endpoint_id, measure, max(at) AS at, sum(amount) AS amount FROM minutes GROUP BY 1, 2, 3
    ),
    tallied AS (
      INSERT INTO stat_tallies AS tally (workspace_id, endpoint_id, measure, at, amount) SELECT * FROM totals
      ON CONFLICT (workspace_id, endpoint_id, measure) DO UPDATE
      SET at = greatest(tally.at, excluded.at), amount = tally.amount + excluded.amount
    ),
    bucketed AS (
      INSERT INTO stat_buckets AS bucket (workspace_id, endpoint_id, width_ms, starts_at, counts)
      SELECT workspace_id, endpoint_id, width_ms, starts_at, jsonb_object_agg(measure, amount) FROM (
        SELECT workspace_id, endpoint_id, width_ms, date_bin(width_ms * interval '1 millisecond', at, 'epoch') AS starts_at,
          measure, sum(amount) AS amount
        FROM minutes, unnest(${BUCKETS.map(({ widthMs }) => widthMs)}::int[]) width_ms
        WHERE workspace_id <> ${NOBODY}::uuid AND measure NOT IN ('deaths', 'unresolved')
        GROUP BY 1, 2, 3, 4, 5
      ) summed GROUP BY 1, 2, 3, 4
      ON CONFLICT (workspace_id, width_ms, starts_at, endpoint_id) DO UPDATE
      SET counts = add_counts(bucket.counts, excluded.counts)
    )
    SELECT (SELECT count(*)::int FROM taken) AS rows,
      coalesce(json_agg(json_build_object('workspaceId', workspace_id, 'subjectId', endpoint_id, 'count', amount)), '[]') AS deaths
    FROM totals WHERE measure = 'deaths'`;
  const deaths = (folded?.deaths ?? []).map((died): Raising => ({ kind: "deliveries_dead", ...died }));
  for (const finding of await gatherCopies(transaction, deaths)) await raiseAlert(transaction, finding);
  return folded?.rows === BATCH;
}

/** Moves deltas into buckets and tallies. Each death is raised in the transaction that takes it, and so once. */
export async function foldStats({ db }: Services): Promise<void> {
  while (await exclusively(db, "fold stats", foldBatch));
}
