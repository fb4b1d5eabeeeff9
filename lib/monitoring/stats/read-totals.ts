import type { Counts } from "@/lib/base/counting/measures";
import type { Transaction } from "@/lib/base/db/database";
import { sql } from "@/lib/base/db/sql";
import { diagnose, type AttemptError, type Diagnosis } from "@/lib/base/http/attempt-errors";

export interface LastFailure extends Diagnosis {
  at: string;
  http_status: number | null;
  error: AttemptError | null;
}

export interface Totals {
  workspaceId: string;
  endpointId: string;
  counts: Counts;
  lastFailure: LastFailure | null;
}

interface Row extends Omit<Totals, "lastFailure"> {
  failure: string | null;
  failedAt: Date | null;
}

function lastFailureOf({ failure, failedAt }: Row): LastFailure | null {
  if (!failure || !failedAt) return null;
  const outcome = failure.slice("attempt:".length);
  const httpStatus = Number(outcome) || null;
  const error = httpStatus === null ? (outcome as AttemptError) : null;
  return { at: failedAt.toISOString(), http_status: httpStatus, error, ...diagnose(httpStatus, error) };
}

/** The sums over all time for each endpoint of some workspaces, or with null of every workspace. */
export async function readTotals(db: Transaction, workspaceIds: string[] | null): Promise<Totals[]> {
  const rows = await db.$queryRaw<Row[]>`
    SELECT workspace_id AS "workspaceId", endpoint_id AS "endpointId", jsonb_object_agg(measure, amount) AS counts,
      (array_agg(measure ORDER BY at DESC) FILTER (WHERE is_failure))[1] AS failure,
      max(at) FILTER (WHERE is_failure) AS "failedAt"
    FROM (
      SELECT workspace_id, endpoint_id, measure, sum(amount) AS amount, max(at) AS at, measure ~ '^attempt:[^2]' AS is_failure
      FROM stat_totals WHERE ${workspaceIds ? sql`workspace_id = ANY (${workspaceIds}::uuid[])` : sql`TRUE`} GROUP BY 1, 2, 3
    ) summed GROUP BY 1, 2`;
  return rows.map((row) => ({ ...row, lastFailure: lastFailureOf(row) }));
}
