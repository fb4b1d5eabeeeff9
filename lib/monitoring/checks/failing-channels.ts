import type { Raising } from "@/lib/base/alerting/raise-alert";
import { EMAIL_CHANNEL } from "@/lib/base/alerting/schemas";
import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";
import { hostOf } from "@/lib/monitoring/channels/read-channels";
import { channelName, FAILURES_TO_ALERT, type ChannelType } from "@/lib/monitoring/channels/schemas";

const FAILING = { kind: "channel_failing", episode: "failing" } as const;

export async function failingChannels({ vault }: Services, db: Transaction): Promise<Raising[]> {
  const channels = await db.alertChannel.findMany({ where: { failures: { gte: FAILURES_TO_ALERT } } });
  return channels.map((channel) => ({
    ...FAILING,
    workspaceId: channel.workspaceId,
    subjectId: channel.id,
    name: channelName({
      name: channel.name,
      type: channel.type as ChannelType,
      host: hostOf(vault, channel),
    }),
    error: channel.lastError ?? "",
  }));
}

/** Where an alert's mail reaches nobody, no later one has got through, and there is a channel to say so. */
export async function failingMail(db: Transaction): Promise<Raising[]> {
  const found = await db.$queryRaw<{ workspaceId: string; error: string }[]>`
    SELECT workspace_id AS "workspaceId", coalesce((array_agg(last_error ORDER BY alert.id DESC))[1], '') AS error
    FROM mail JOIN alerts alert ON mail_id = mail.id
    WHERE (state = 'failed' OR state = 'waiting' AND attempt_count >= ${FAILURES_TO_ALERT} AND remaining = recipients)
      AND NOT mailed_parent AND EXISTS (SELECT FROM alert_channels WHERE workspace_id = alert.workspace_id)
    GROUP BY workspace_id
    HAVING NOT EXISTS (
      SELECT FROM alerts later JOIN mail sent ON sent.id = later.mail_id
      WHERE later.workspace_id = alert.workspace_id AND later.id > max(alert.id) AND sent.state IN ('sent', 'saved'))`;
  return found.map((trouble) => ({
    ...FAILING,
    ...trouble,
    subjectId: EMAIL_CHANNEL,
    name: "the alert addresses",
  }));
}
