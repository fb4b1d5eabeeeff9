import type { Alert } from "@/lib/base/alerting/schemas";
import type { Transaction } from "@/lib/base/db/database";
import type { ChannelMessage } from "@/lib/base/db/generated/client";
import { newId } from "@/lib/base/ids";
import { addEffects } from "@/lib/base/outbox/outbox";

export const CHANNEL_EFFECT = "alert_channel";

/** What a channel is told. It is a webhook's body as it stands. */
export type News = {
  type: "alert.opened" | "alert.resolved";
  timestamp: string;
  alert: Omit<Alert, "mail">;
  workspace: { id: string; name: string; is_client: boolean };
};

type NewMessage = Pick<ChannelMessage, "workspaceId" | "channelId" | "openingId"> & { news: News };

/** Each channel is a line of the outbox, so it gets its messages in order, and waits for no other. */
export async function addMessages(db: Transaction, messages: NewMessage[], now: Date): Promise<void> {
  if (messages.length === 0) return;
  const data = messages.map((message) => ({
    ...message,
    id: newId("acm", now),
    alertId: message.news.alert.id,
    awaitsResolve: message.news.type === "alert.opened",
    createdAt: now,
  }));
  await db.channelMessage.createMany({ data });
  const effects = data.map(({ id, workspaceId, channelId }) => ({
    workspaceId,
    subjectId: id,
    line: channelId,
    dueAt: now,
  }));
  await addEffects(db, CHANNEL_EFFECT, effects);
}

export function asResolved(opening: News, now: Date): News {
  const timestamp = now.toISOString();
  const alert = { ...opening.alert, status: "resolved", resolved_at: timestamp, can_resolve: false } as const;
  return { ...opening, type: "alert.resolved", timestamp, alert };
}

/** Tells the workspace's channels, and a client's parent's, but not those that already take the alert for open. */
export async function announceOpening(
  db: Transaction,
  { mail: _, ...alert }: Alert,
  now: Date,
): Promise<void> {
  const { id, name, parentId } = await db.workspace.findUniqueOrThrow({ where: { id: alert.workspace_id } });
  const channels = await db.alertChannel.findMany({
    where: {
      workspaceId: { in: parentId ? [id, parentId] : [id] },
      messages: { none: { alertId: alert.id, awaitsResolve: true } },
    },
  });
  const workspace = { id, name, is_client: parentId !== null };
  const news: News = { type: "alert.opened", timestamp: now.toISOString(), alert, workspace };
  const messages = channels
    .filter(({ kinds }) => kinds.length === 0 || kinds.includes(alert.kind))
    // One that fails is reported through the others.
    .filter((channel) => channel.id !== alert.subject_id)
    .map((channel) => ({ workspaceId: channel.workspaceId, channelId: channel.id, openingId: null, news }));
  await addMessages(db, messages, now);
}

/** Tells just the channels that were told of the openings, whatever their `kinds` are by now. */
export async function announceResolve(db: Transaction, alertIds: string[], now: Date): Promise<void> {
  const openings = await db.channelMessage.updateManyAndReturn({
    where: { alertId: { in: alertIds }, awaitsResolve: true },
    data: { awaitsResolve: false },
  });
  const messages = openings.map(({ id, workspaceId, channelId, news }) => ({
    workspaceId,
    channelId,
    openingId: id,
    news: asResolved(news as News, now),
  }));
  await addMessages(db, messages, now);
}

/** A deleted client takes its alerts along, and would leave them open in its parent's channels. */
export async function resolveOrphans(db: Transaction, now: Date): Promise<void> {
  const orphans = await db.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT alert_id AS id FROM channel_messages
    WHERE awaits_resolve AND NOT EXISTS (SELECT FROM alerts WHERE id = alert_id)`;
  if (orphans.length > 0)
    await announceResolve(
      db,
      orphans.map(({ id }) => id),
      now,
    );
}
