import { Columns } from "@/lib/base/db/columns";
import type { Transaction } from "@/lib/base/db/database";
import { raw, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { joinOutcomes, type Outcome } from "./outcome";

// A mark says which bucket a message was counted in, so that its next status moves it rather than counts it again.
// It is a column of the message's row in the inbox, which costs no row and no index of its own. Retention and
// rebuilds remove that row while Meta may still report on the message, so they set its mark aside in `usage_marks`.
// A message can thus have several marks, and the later ones only add to what the earlier ones say.

export interface Mark {
  /** Of the message's row: see `messageRowIds`. */
  messageId: string;
  bucketId: string;
  /** An event about the message. */
  seq: number;
}

interface Found {
  marks: Omit<Mark, "seq">[] | null;
  buckets: (Outcome & { id: string })[] | null;
}

/** The outcomes under which these messages are counted, for those that are. */
export async function readOutcomes(
  db: SqlRunner,
  workspaceId: string,
  messageIds: string[],
): Promise<Map<string, Outcome>> {
  const [{ marks, buckets }] = await db.$queryRaw<[Found]>`
    WITH wanted AS (SELECT ${`{${messageIds.join()}}`}::text::uuid[] AS ids),
    mark AS (
      SELECT "messageId", "bucketId" FROM (
        SELECT workspace_id, id AS "messageId", usage_bucket AS "bucketId" FROM messages WHERE id = ANY ((SELECT ids FROM wanted)::uuid[])
        UNION ALL
        SELECT workspace_id, message_id, bucket_id FROM usage_marks WHERE message_id = ANY ((SELECT ids FROM wanted)::uuid[])
      ) found
      WHERE workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid AND "bucketId" IS NOT NULL
    ),
    bucket AS (
      SELECT id, day - date '1970-01-01' AS day, progress, has_failed AS "hasFailed", is_billable AS "isBillable",
        phone_number_id AS "phoneNumberId", template, category, country, error_code AS "errorCode", campaign
      FROM usage_buckets WHERE id = ANY (ARRAY(SELECT DISTINCT "bucketId" FROM mark))
    )
    SELECT (SELECT json_agg(mark) FROM mark) AS marks, (SELECT json_agg(bucket) FROM bucket) AS buckets`;
  const outcomesByBucket = new Map(buckets?.map(({ id, ...outcome }) => [id, outcome]));
  const outcomes = new Map<string, Outcome>();
  for (const { messageId, bucketId } of marks ?? []) {
    const outcome = outcomesByBucket.get(bucketId);
    if (outcome) outcomes.set(messageId, joinOutcomes(outcomes.get(messageId), outcome));
  }
  return outcomes;
}

/** A statement that sets aside the marks of the rows of `messages` that the subquery named `removed` gives. */
export function settingMarksAside(removed: string): Sql {
  return sql`
    INSERT INTO usage_marks (workspace_id, message_id, seq, bucket_id)
    SELECT workspace_id, id, first_seq, usage_bucket FROM ${raw(removed)} WHERE usage_bucket IS NOT NULL
    ON CONFLICT DO NOTHING`;
}

const MARKS = new Columns<Mark>({ messageId: "uuid", seq: "int8", bucketId: "uuid" });

/** For messages whose rows are not being written. */
export async function addMarks(db: SqlRunner, workspaceId: string, marks: Mark[]): Promise<void> {
  if (marks.length === 0) return;
  await db.$queryRaw`
    INSERT INTO usage_marks (workspace_id, message_id, seq, bucket_id)
    SELECT ${workspaceId}::uuid, "messageId", seq, "bucketId" FROM ${MARKS.of(marks)} mark ON CONFLICT DO NOTHING`;
}

/** Call it as these events' stubs are deleted. Meta has given up on delivering their messages by then. */
export async function deleteMarksAt(db: Transaction, workspaceId: string, seqs: number[]): Promise<void> {
  await db.usageMark.deleteMany({ where: { workspaceId, seq: { in: seqs } } });
}
