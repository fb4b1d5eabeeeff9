import type { Context } from "@/lib/auth/context";
import { type Page, toPage } from "@/lib/core/pages";
import { type Contact as ContactRow, Prisma } from "@/lib/infra/db/generated/client";
import type { Contact, ListContactsInput } from "./schemas";
import { searchCondition } from "./search-condition";
import { contactState, showContact } from "./state";

const { sql, empty } = Prisma;

export async function listContacts(
  { db, workspaceId }: Context,
  { q, cursor, limit }: ListContactsInput,
): Promise<Page<Contact>> {
  const rows = await db.$queryRaw<ContactRow[]>`
    SELECT id, created_at AS "createdAt", claims, merged_ids AS "mergedIds" FROM contacts k
    WHERE workspace_id = ${workspaceId}::uuid
      ${cursor === undefined ? empty : sql`AND id < ${cursor}`}
      ${q === undefined ? empty : sql`AND ${searchCondition(q)}`}
    ORDER BY id DESC LIMIT ${limit + 1}`;
  return toPage(rows.map(contactState).map(showContact), limit, ({ id }) => id);
}
