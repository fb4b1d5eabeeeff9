import type { Context } from "@/lib/auth/context";
import { notFound } from "@/lib/core/errors";
import type { Transaction } from "@/lib/infra/db/database";
import { keyOf } from "./claims";
import type { Contact } from "./schemas";
import { type ContactState, contactState, showContact } from "./state";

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
