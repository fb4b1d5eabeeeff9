import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { Prisma } from "@/lib/base/db/generated/client";
import { keysOf } from "@/lib/inbox/claims";
import type { ContactState } from "@/lib/inbox/state";
import { fromStoredText } from "@/lib/log/messages/logged-event";
import { messageRowIds } from "@/lib/log/messages/message-id";
import type { Person } from "./find-person";
import { mentions, type Traces } from "./find-traces";

/** With their keys, their conversations and the messages in those. */
export async function deleteContacts(
  db: Transaction,
  workspaceId: string,
  contacts: ContactState[],
): Promise<void> {
  const ids = contacts.map(({ id }) => id);
  await db.$executeRaw`
    WITH gone AS (
      DELETE FROM conversations WHERE workspace_id = ${workspaceId}::uuid AND contact_id = ANY (${ids}::text[]) RETURNING id
    )
    DELETE FROM messages WHERE conversation_id = ANY (ARRAY(SELECT id FROM gone))`;
  await db.contactKey.deleteMany({ where: { workspaceId, key: { in: contacts.flatMap(keysOf) } } });
  await db.contact.deleteMany({ where: { workspaceId, id: { in: ids } } });
}

/** Also removes what the person wrote in groups. Gives the events whose snapshots were dropped. */
export async function eraseFromInbox(
  db: Transaction,
  { vault, workspaceId }: Context,
  person: Person,
  { own, shared }: Traces,
): Promise<bigint[]> {
  await deleteContacts(db, workspaceId, person.contacts);
  const rowIds = own
    .flatMap(({ wamid }) => fromStoredText(wamid) ?? [])
    .map(messageRowIds(vault, workspaceId));
  await db.$executeRaw`DELETE FROM messages WHERE workspace_id = ${workspaceId}::uuid AND id = ANY (${rowIds}::uuid[])`;

  // In a group, the snapshot of someone else's event can show the person's message, receipt or reaction.
  const groupIds = [...new Set(own.flatMap(({ groupId }) => groupId ?? []))];
  const dropped = await db.$queryRaw<{ seq: bigint }[]>`
    DELETE FROM snapshots WHERE workspace_id = ${workspaceId}::uuid AND seq = ANY (
      ${[...own, ...shared].map(({ seq }) => seq)}::bigint[] || ARRAY(
        SELECT seq FROM events JOIN snapshots USING (workspace_id, seq)
        WHERE workspace_id = ${workspaceId}::uuid AND group_id = ANY (${groupIds}::text[]) AND ${mentions(Prisma.sql`body`, person)}))
    RETURNING seq`;
  return dropped.map(({ seq }) => seq);
}
