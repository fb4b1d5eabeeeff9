import type { Statement } from "@/lib/base/db/hot-sql";

/** One step of a rebuild's first stage. Contacts and conversations stay, since their ids and status must. */
export const clearSome: Statement<[workspaceId: string], never> = {
  name: "inbox-clear-some",
  text: `
    WITH removed AS (
      DELETE FROM messages WHERE id = ANY (ARRAY(SELECT id FROM messages WHERE workspace_id = $1 ORDER BY first_seq LIMIT 10000))
      RETURNING 1
    ),
    reset AS (
      UPDATE conversations SET last_message_at = NULL, last_inbound_at = NULL, active_at = created_at
      WHERE id = ANY (ARRAY(
        SELECT id FROM conversations
        WHERE workspace_id = $1 AND coalesce(last_message_at, last_inbound_at) IS NOT NULL LIMIT 10000))
      RETURNING 1
    )
    UPDATE inbox_cursors SET is_clearing = EXISTS (SELECT FROM removed) OR EXISTS (SELECT FROM reset) WHERE workspace_id = $1`,
};
