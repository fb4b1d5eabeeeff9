import type { Statement } from "@/lib/base/db/hot-sql";
import { COLLECTORS } from "./collectors";

interface Row {
  /** The hashes that the log already has, without hyphens. */
  known: string[];
  /** Those of them whose content has been erased, in whole or in part. */
  erased: string[];
  collectors: string;
}

/**
 * Counts the facts that the log already has, and reads the endpoints that collect. It runs after the head is
 * locked, and so sees all that came before. `timesByHash` is a JSON object of the facts that came more than once.
 */
export const countRepeats: Statement<[workspaceId: string, hashes: string, timesByHash: string], Row> = {
  name: "count-repeats",
  text: `
    WITH repeated AS (
      UPDATE events SET times_received = times_received + coalesce(($3::jsonb ->> replace(dedupe_hash::text, '-', ''))::int, 1)
      WHERE dedupe_hash = ANY ($2::uuid[]) AND workspace_id IS NOT DISTINCT FROM $1
      RETURNING replace(dedupe_hash::text, '-', '') AS hash, data IS NULL OR is_redacted AS is_erased
    )
    SELECT ARRAY(SELECT hash FROM repeated) AS known, ARRAY(SELECT hash FROM repeated WHERE is_erased) AS erased,
      ${COLLECTORS} AS collectors`,
};
