import type { Statement } from "@/lib/base/db/hot-sql";

interface Cursor {
  seq: number;
  quietThrough: number;
  isClearing: boolean;
  headSeq: number;
  /** Changes with every write to the row. */
  version: string;
}

export const workspacesBehind: Statement<[], { id: string; hasCursor: boolean }> = {
  name: "inbox-workspaces-behind",
  text: `
    SELECT h.workspace_id AS id, c.seq IS NOT NULL AS "hasCursor"
    FROM log_heads h LEFT JOIN inbox_cursors c USING (workspace_id)
    WHERE h.last_seq > coalesce(c.seq, 0) OR c.is_clearing`,
};

export const addCursors: Statement<[workspaceIds: string[]], never> = {
  name: "inbox-add-cursors",
  text: `INSERT INTO inbox_cursors (workspace_id) SELECT unnest($1::uuid[]) ORDER BY 1 ON CONFLICT DO NOTHING`,
};

/** No row when another process holds it. */
export const takeCursor: Statement<[workspaceId: string], Cursor> = {
  name: "inbox-take-cursor",
  text: `
    SELECT seq::float8, quiet_through::float8 AS "quietThrough", is_clearing AS "isClearing", xmin AS version,
      (SELECT last_seq::float8 FROM log_heads WHERE workspace_id = $1) AS "headSeq"
    FROM inbox_cursors WHERE workspace_id = $1 FOR UPDATE SKIP LOCKED`,
};
