import type { Context } from "@/lib/access/context";
import { sql } from "@/lib/base/db/sql";
import { groupBy } from "@/lib/base/group-by";
import { isoOrNull } from "@/lib/base/output";
import type { Page } from "@/lib/base/pages";
import { readEvents } from "@/lib/log/store/read";
import { META_ID } from "@/lib/whatsapp/identifiers";
import type { UnassignedAccount } from "./schemas";

/** A business that has just signed up is announced by such an event before any of its numbers is heard of. */
const ANNOUNCEMENTS = {
  where: sql`e.type = 'account.updated'`,
  order: "desc",
  limit: 200,
  maxBytes: 1024 * 1024,
} as const;

/** Newest first. A client's numbers move to it, so those that are left are of accounts that have none. */
export async function listUnassignedAccounts({
  db,
  workspaceId,
  side,
}: Context): Promise<Page<UnassignedAccount>> {
  if (side) return { data: [], next_cursor: null };
  const [connections, { events }] = await Promise.all([
    db.connection.findMany({ where: { workspaceId }, orderBy: { id: "asc" } }),
    readEvents(db, workspaceId, ANNOUNCEMENTS),
  ]);
  const accounts = new Map<string, UnassignedAccount>();
  for (const { wabaId, isTest, createdAt } of events) {
    if (wabaId && !isTest && META_ID.test(wabaId))
      accounts.set(wabaId, {
        waba_id: wabaId,
        name: null,
        numbers: [],
        first_seen_at: createdAt.toISOString(),
      });
  }
  const assigned = await db.clientAccount.findMany({
    where: { parentId: workspaceId, wabaId: { in: [...accounts.keys()] } },
  });
  for (const { wabaId } of assigned) accounts.delete(wabaId);

  for (const [wabaId, numbers] of groupBy(connections, (connection) => connection.wabaId)) {
    accounts.set(wabaId, {
      waba_id: wabaId,
      name: numbers.find(({ verifiedName }) => verifiedName)?.verifiedName ?? null,
      numbers: numbers.map(({ displayPhoneNumber, phoneNumberId }) => displayPhoneNumber ?? phoneNumberId),
      first_seen_at: accounts.get(wabaId)?.first_seen_at ?? isoOrNull(numbers[0]?.createdAt) ?? "",
    });
  }
  const data = [...accounts.values()].sort((one, other) =>
    other.first_seen_at.localeCompare(one.first_seen_at),
  );
  return { data, next_cursor: null };
}
