import type { Statement } from "@/lib/base/db/hot-sql";
import { milliseconds } from "@/lib/base/db/row-types";
import type { ContactState, ConversationState } from "@/lib/inbox/state";

interface Row {
  contacts: (Omit<ContactState, "claims"> & { claims: string })[] | null;
  conversations: ConversationState[] | null;
}

/** The contacts that the keys lead to, all their conversations, and those of the groups. */
export const readKnown: Statement<[workspaceId: string, keys: string[], groupIds: string[]], Row> = {
  name: "inbox-read-known",
  text: `
    WITH wanted AS (
      SELECT ARRAY(
        SELECT (SELECT contact_id FROM contact_keys WHERE workspace_id = $1 AND key = given) FROM unnest($2::text[]) given
      ) AS ids
    ),
    contact AS (
      SELECT id, ${milliseconds("created_at")} AS "createdAt", claims, merged_ids AS "mergedIds"
      FROM contacts WHERE id = ANY ((SELECT ids FROM wanted)::text[])
    ),
    found AS (
      SELECT * FROM conversations WHERE contact_id = ANY ((SELECT ids FROM wanted)::text[])
      UNION ALL
      SELECT * FROM conversations WHERE group_id = ANY ($3) AND workspace_id IS NOT DISTINCT FROM $1
    ),
    conversation AS (
      SELECT id, contact_id AS "contactId", group_id AS "groupId", phone_number_id AS "phoneNumberId", waba_id AS "wabaId",
        ${milliseconds("created_at")} AS "createdAt", ${milliseconds("last_message_at")} AS "lastMessageAt",
        ${milliseconds("last_inbound_at")} AS "lastInboundAt", ${milliseconds("warn_at")} AS "warnAt",
        is_resolved AS "isResolved", resolved_seq AS "resolvedSeq", merged_ids AS "mergedIds"
      FROM found
    )
    SELECT (SELECT json_agg(contact) FROM contact) AS contacts, (SELECT json_agg(conversation) FROM conversation) AS conversations`,
};
