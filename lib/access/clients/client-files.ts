import { hash } from "node:crypto";
import { after, DAY } from "@/lib/base/clock";
import { sql, write, type SqlRunner } from "@/lib/base/db/sql";

// The source's token opens every client's files at Meta, and a file's id does not say whose it is. So the ids that
// pass through a client are noted, and it may ask Meta for no others.

export interface ClientFile {
  workspaceId: string;
  phoneNumberId: string;
  mediaId: string;
}

/** Meta keeps an uploaded file for this long, and a received one for less. */
const KEPT_BY_META_MS = 30 * DAY;

const markOf = (mediaId: string): string => hash("sha256", mediaId).slice(0, 32);

export async function noteClientFiles(db: SqlRunner, files: ClientFile[], now: Date): Promise<void> {
  if (files.length === 0) return;
  const rows = files.map(({ mediaId, ...owner }) => ({ ...owner, mark: markOf(mediaId) }));
  await write(
    db,
    sql`INSERT INTO client_files (expires_at, workspace_id, mark, phone_number_id)
      SELECT ${after(now, KEPT_BY_META_MS)}::timestamptz, * FROM json_to_recordset(${JSON.stringify(rows)}::json)
        AS file("workspaceId" uuid, mark uuid, "phoneNumberId" text)
      ON CONFLICT DO NOTHING`,
  );
}

/** The number of the client's that received or sent the file, if any did. */
export async function numberWithFile(
  db: SqlRunner,
  workspaceId: string,
  mediaId: string,
): Promise<string | undefined> {
  const [file] = await db.$queryRaw<{ phoneNumberId: string }[]>`
    SELECT phone_number_id AS "phoneNumberId" FROM client_files
    WHERE workspace_id = ${workspaceId}::uuid AND mark = ${markOf(mediaId)}::uuid`;
  return file?.phoneNumberId;
}
