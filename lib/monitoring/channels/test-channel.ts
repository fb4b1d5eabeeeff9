import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { isSuccess } from "@/lib/base/http/attempt-errors";
import { newId } from "@/lib/base/ids";
import { hurryLine } from "@/lib/base/outbox/outbox";
import { addMessages, asResolved, CHANNEL_EFFECT, type News } from "./announce";
import { findChannel } from "./read-channels";
import type { ChannelTest } from "./schemas";
import { explainAnswer, noteAnswer, postNews } from "./send-message";

async function madeUpNews({ db, clock, config, workspaceId }: Context): Promise<News> {
  const { name, parentId } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const now = clock.now();
  return {
    type: "alert.opened",
    timestamp: now.toISOString(),
    alert: {
      id: newId("alr", now),
      workspace_id: workspaceId,
      kind: "test",
      severity: "info",
      status: "open",
      follows: null,
      subject_id: null,
      count: 1,
      times_opened: 1,
      title: "This is a test alert",
      summary: "Alerts from Postern reach this channel. Nothing is wrong.",
      remedy: null,
      facts: [],
      url: new URL(`/alerts?workspace=${workspaceId}`, config.publicUrl).href,
      url_label: "Open alerts",
      can_resolve: false,
      created_at: now.toISOString(),
      resolved_at: null,
    },
    workspace: { id: workspaceId, name, is_client: parentId !== null },
  };
}

/** Sends a made-up alert at once, past whatever waits, and says how that went. A success brings forward what waits. */
export async function testChannel(context: Context, id: string): Promise<ChannelTest> {
  const { db, clock, workspaceId } = context;
  const channel = await findChannel(db, workspaceId, id);
  const news = await madeUpNews(context);
  const answer = await postNews(context, channel, newId("acm", clock.now()), news);
  const succeeded = isSuccess(answer.httpStatus);
  const now = clock.now();
  await db.$transaction(async (transaction) => {
    await recordAudit(transaction, context, {
      action: "alert_channel.tested",
      targetId: id,
      details: { succeeded },
    });
    await noteAnswer(transaction, channel, answer, { now });
    if (!succeeded) return;
    await hurryLine(transaction, CHANNEL_EFFECT, id, now);
    // Or the test would stay there as an incident.
    const resolve = { workspaceId, channelId: id, openingId: null, news: asResolved(news, now) };
    if (channel.type === "pagerduty") await addMessages(transaction, [resolve], now);
  });
  const { durationMs, httpStatus, error } = answer;
  return {
    succeeded,
    duration_ms: durationMs,
    http_status: httpStatus,
    error,
    ...explainAnswer(channel, answer),
  };
}
