import { Columns } from "@/lib/base/db/columns";
import type { Transaction } from "@/lib/base/db/database";
import { raw, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { joinOutcomes, type Outcome } from "./outcome";

// A mark says which bucket a message was counted in, so that its next status moves it rather than counts it again.
// It is a column of the message's row in the inbox, which costs no row and no index of its own. Retention and
// rebuilds remove that row while Meta may still report on the message, so they set its mark aside in `usage_marks`.
// A message can thus have several marks, and the later ones only add to what the earlier ones say.

/** How the inbox knows a message: see `lib/log/messages/twins.ts` for the stem. */
export interface MessageRef {
  id: string;
  stem: number | null;
}

/** The same for each spelling of a wamid. Meta makes up the stems of what a business sends, so no two share one. */
export function identityOf({ id, stem }: MessageRef): string | number {
  return stem ?? id;
}

interface Found {
  marks: (MessageRef & { bucketId: string })[] | null;
  buckets: (Outcome & { id: string })[] | null;
}

/** The outcomes under which these messages are counted, by `identityOf`. */
export async function readOutcomes(
  db: SqlRunner,
  workspaceId: string,
  messages: MessageRef[],
): Promise<Map<string | number, Outcome>> {
  const ids = `{${messages.flatMap(({ id, stem }) => (stem === null ? id : [])).join()}}`;
  const stems = `{${messages.flatMap(({ stem }) => stem ?? []).join()}}`;
  const [{ marks, buckets }] = await db.$queryRaw<[Found]>`
    WITH wanted AS (SELECT ${ids}::text::uuid[] AS ids, ${stems}::text::bigint[] AS stems),
    mark AS (
      SELECT id, stem, "bucketId" FROM (
        SELECT workspace_id, id, stem, usage_bucket AS "bucketId" FROM messages WHERE id = ANY ((SELECT ids FROM wanted)::uuid[])
        UNION ALL
        SELECT workspace_id, id, stem, usage_bucket FROM messages WHERE stem = ANY ((SELECT stems FROM wanted)::bigint[])
        UNION ALL
        SELECT workspace_id, message_id, stem, bucket_id FROM usage_marks WHERE message_id = ANY ((SELECT ids FROM wanted)::uuid[])
        UNION ALL
        SELECT workspace_id, message_id, stem, bucket_id FROM usage_marks WHERE stem = ANY ((SELECT stems FROM wanted)::bigint[])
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
  const outcomes = new Map<string | number, Outcome>();
  for (const mark of marks ?? []) {
    const identity = identityOf(mark);
    const outcome = outcomesByBucket.get(mark.bucketId);
    if (outcome) outcomes.set(identity, joinOutcomes(outcomes.get(identity), outcome));
  }
  return outcomes;
}

/** A statement that sets aside the marks of the rows of `messages` that the subquery named `removed` gives. */
export function settingMarksAside(removed: string): Sql {
  return sql`
    INSERT INTO usage_marks (workspace_id, message_id, stem, seq, bucket_id)
    SELECT workspace_id, id, stem, first_seq, usage_bucket FROM ${raw(removed)} WHERE usage_bucket IS NOT NULL
    ON CONFLICT DO NOTHING`;
}

export interface Mark extends MessageRef {
  seq: number;
  bucketId: string;
}

const MARKS = new Columns<Mark>({ id: "uuid", stem: "int8", seq: "int8", bucketId: "uuid" });

/** For messages that are counted apart from the writing of their rows. */
export function addMarks(db: SqlRunner, workspaceId: string, marks: Mark[]): Promise<unknown> {
  return db.$queryRaw`
    INSERT INTO usage_marks (workspace_id, message_id, stem, seq, bucket_id)
    SELECT ${workspaceId}::uuid, id, stem, seq, "bucketId" FROM ${MARKS.of(marks)} mark ON CONFLICT DO NOTHING`;
}

/** Call it as these events' stubs are deleted. Meta has given up on delivering their messages by then. */
export async function deleteMarksAt(db: Transaction, workspaceId: string, seqs: number[]): Promise<void> {
  await db.usageMark.deleteMany({ where: { workspaceId, seq: { in: seqs } } });
}
