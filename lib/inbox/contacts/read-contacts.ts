import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { Prisma, type Contact as ContactRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { toPage, type Page } from "@/lib/base/pages";
import { keyOf } from "@/lib/inbox/claims";
import type { Contact, ListContactsInput } from "@/lib/inbox/schemas";
import { searchCondition } from "@/lib/inbox/search";
import { contactState, showContact, type ContactState } from "@/lib/inbox/state";

/** The ids, and for each that was merged into another contact, that one's too. */
export async function withSurvivors(db: Transaction, workspaceId: string, ids: string[]): Promise<string[]> {
  const merged = await db.contactKey.findMany({
    where: { workspaceId, key: { in: ids.map((id) => keyOf("id", id)) } },
  });
  return [...ids, ...merged.map(({ contactId }) => contactId)];
}

export async function findContact(db: Transaction, workspaceId: string, id: string): Promise<ContactState> {
  const row = await db.contact.findFirst({
    where: { workspaceId, id: { in: await withSurvivors(db, workspaceId, [id]) } },
  });
  if (!row) throw notFound("contact");
  return contactState(row);
}

export async function getContact({ db, workspaceId }: Context, id: string): Promise<Contact> {
  return showContact(await findContact(db, workspaceId, id));
}

const { sql, empty } = Prisma;

export async function listContacts(
  { db, workspaceId }: Context,
  { q, has_conversation, cursor, limit }: ListContactsInput,
): Promise<Page<Contact>> {
  const rows = await db.$queryRaw<ContactRow[]>`
    SELECT id, created_at AS "createdAt", claims, merged_ids AS "mergedIds" FROM contacts k
    WHERE workspace_id = ${workspaceId}::uuid
      ${cursor === undefined ? empty : sql`AND id < ${cursor}`}
      ${q === undefined ? empty : sql`AND ${searchCondition(q)}`}
      ${has_conversation === undefined ? empty : sql`AND EXISTS (SELECT FROM conversations WHERE contact_id = k.id) = ${has_conversation}`}
    ORDER BY id DESC LIMIT ${limit + 1}`;
  return toPage(
    rows.map((row) => showContact(contactState(row))),
    limit,
    ({ id }) => id,
  );
}
