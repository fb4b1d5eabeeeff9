import type { Statement } from "@/lib/base/db/hot-sql";

/** `moves` is a JSON list of `{gone, kept}` conversation ids. */
export const removeMerged: Statement<[workspaceId: string, contactIds: string[], moves: string], never> = {
  name: "inbox-remove-merged",
  text: `
    WITH move AS (SELECT * FROM json_to_recordset($3) AS move(gone text, kept text)),
    moved AS (
      UPDATE messages SET conversation_id = (SELECT kept FROM move WHERE gone = conversation_id)
      WHERE conversation_id = ANY (ARRAY(SELECT gone FROM move)) AND workspace_id IS NOT DISTINCT FROM $1
    ),
    emptied AS (
      DELETE FROM conversations WHERE id = ANY (ARRAY(SELECT gone FROM move)) AND workspace_id IS NOT DISTINCT FROM $1
    )
    DELETE FROM contacts WHERE id = ANY ($2) AND workspace_id IS NOT DISTINCT FROM $1`,
};
