import { after, DAY, MINUTE } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { sql, type SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { hasLeapt, readTrustedAt } from "@/lib/base/time/trusted-time";
import { showConversations } from "@/lib/inbox/state";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import { raisedFact } from "@/lib/log/events/raised-fact";
import { lockHead, timeOfLog } from "@/lib/log/store/head";
import { readEvents } from "@/lib/log/store/read";
import type { Fact } from "@/lib/whatsapp/fact";
import { lockInbox } from "../lock-inbox";
import { conversationFact } from "../state";

const MAX_WARNINGS = 1000;
/** A commit that began before midnight has ended by then. */
const DAY_SETTLED_MS = DAY + MINUTE;

async function windowWarnings(
  db: Transaction,
  workspaceId: string,
  reached: Date,
  now: Date,
): Promise<Fact[]> {
  const rows = await db.conversation.findMany({
    where: { workspaceId, warnAt: { lte: reached } },
    orderBy: { warnAt: "desc" },
    take: MAX_WARNINGS,
  });
  await db.conversation.updateMany({
    where: { workspaceId, id: { in: rows.map(({ id }) => id) } },
    data: { warnAt: null },
  });
  return (await showConversations(db, workspaceId, rows))
    .filter(({ window_expires_at: end }) => end !== null && new Date(end) > now)
    .map((conversation) => conversationFact("window_expiring", conversation));
}

/** A warning names a person, and nothing personal may be stored for a number that has gone direct. */
async function withoutDirect(db: Transaction, workspaceId: string, warnings: Fact[]): Promise<Fact[]> {
  if (warnings.length === 0) return warnings;
  // A change of mode takes this lock too.
  await lockHead(db, workspaceId);
  const direct = await db.connection.findMany({
    where: { workspaceId, mode: "direct" },
    select: { phoneNumberId: true },
  });
  const numbers = new Set<string | null>(direct.map(({ phoneNumberId }) => phoneNumberId));
  return warnings.filter(({ phoneNumberId }) => !numbers.has(phoneNumberId));
}

async function dailyUsage(db: Transaction, workspaceId: string, reached: Date): Promise<Fact[]> {
  const where = { workspaceId, day: { lte: after(reached, -DAY_SETTLED_MS) } };
  const days = await db.usageDay.findMany({ where, omit: { workspaceId: true }, orderBy: { day: "asc" } });
  await db.usageDay.deleteMany({ where });
  return days.map(({ day, phoneNumberId, wabaId, ...messages }) =>
    raisedFact(
      "usage.daily",
      { date: day.toISOString().slice(0, 10), phone_number_id: phoneNumberId, messages },
      { phoneNumberId, wabaId },
    ),
  );
}

function workspacesDue(db: SqlRunner, now: Date, inLastSettledDay: Date): Promise<{ id: string }[]> {
  return db.$queryRaw`
    SELECT workspace_id AS id FROM conversations WHERE warn_at <= ${now}
    UNION SELECT workspace_id FROM usage_days WHERE day <= ${inLastSettledDay}::timestamptz`;
}

/** An event raised after a leap of the clock would take the log's time along, and it could not come back. */
async function wouldLeadLeap({ db }: Services, workspaceId: string, now: Date): Promise<boolean> {
  return (
    hasLeapt(await readTrustedAt(db, workspaceId), now) && hasLeapt(await timeOfLog(db, workspaceId), now)
  );
}

/** Raises the events that time alone causes, but none that an event which the inbox has yet to apply could change. */
export async function raiseDue(services: Services): Promise<void> {
  const { db, hotSql, clock } = services;
  const now = clock.now();
  for (const { id: workspaceId } of await workspacesDue(hotSql, now, after(now, -DAY_SETTLED_MS))) {
    if (await wouldLeadLeap(services, workspaceId, now)) continue;
    const raised = await db.$transaction(async (transaction) => {
      const { seq } = await lockInbox(transaction, workspaceId);
      const unapplied = { where: sql`e.seq > ${seq}`, limit: 1, maxBytes: 0 };
      const [next] = (await readEvents(transaction, workspaceId, unapplied)).events;
      const reached = next && next.createdAt < now ? next.createdAt : now;
      const warnings = await windowWarnings(transaction, workspaceId, reached, now);
      const usage = await dailyUsage(transaction, workspaceId, reached);
      return raiseEvents(services, transaction, workspaceId, [
        ...(await withoutDirect(transaction, workspaceId, warnings)),
        ...usage,
      ]);
    });
    raised.wake();
  }
}
