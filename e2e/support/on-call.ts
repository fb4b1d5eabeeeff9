import { randomBytes } from "node:crypto";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { SECOND, type Clock } from "@/lib/base/clock";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { checkConditions } from "@/lib/monitoring/alerts/check-conditions";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { channelEffect } from "@/lib/monitoring/channels/send-message";
import { alertsFollower } from "@/lib/monitoring/checks/follower";
import { foldStats } from "@/lib/monitoring/stats/fold-stats";
import type { Harness, TestWorkspace } from "./harness";
import { performDue, sendDueMail } from "./outbox";
import { startReceiver } from "./receiver";

const BURST = 3;

/** An incoming webhook as Slack documents it: a message a second, short bursts, and errors as one word. */
export async function startSlack(clock: Clock) {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.stop());
  let freeAt = 0;
  const slack = { receiver, url: `${receiver.url}/T0/B0/sesame`, texts: [] as string[], isArchived: false };
  receiver.onEvent = ({ path, headers, json }) => {
    const now = clock.now().getTime();
    if (!slack.url.endsWith(path)) return { status: 404, body: "no_service" };
    if (slack.isArchived) return { status: 410, body: "channel_is_archived" };
    if (headers["content-type"] !== "application/json") return { status: 400, body: "invalid_payload" };
    if (!json.text) return { status: 400, body: "no_text" };
    if (freeAt - now > (BURST - 1) * SECOND) return { status: 429, headers: { "retry-after": "30" } };
    freeAt = Math.max(freeAt, now) + SECOND;
    slack.texts.push(json.text);
    return { status: 200, body: "ok" };
  };
  return slack;
}

const common = { routing_key: z.string().length(32), dedup_key: z.string().max(255) };
const pagerDutyEvent = z.discriminatedUnion("event_action", [
  z.object({ ...common, event_action: z.literal("resolve") }),
  z.object({
    ...common,
    event_action: z.literal("trigger"),
    payload: z.looseObject({
      summary: z.string().min(1).max(1024),
      source: z.string().min(1),
      severity: z.enum(["critical", "error", "warning", "info"]),
      timestamp: z.iso.datetime({ offset: true }).optional(),
      component: z.string().optional(),
      group: z.string().optional(),
      class: z.string().optional(),
      custom_details: z.looseObject({}).optional(),
    }),
    links: z.array(z.object({ href: z.url(), text: z.string().optional() })).optional(),
  }),
]);

/** Events API v2 as PagerDuty documents it. A resolve with no open incident under its keys is dropped. */
export async function startPagerDuty() {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.stop());
  const incidents: any[] = [];
  receiver.onEvent = ({ json, text }) => {
    const { data: event } = pagerDutyEvent.safeParse(json);
    if (!event || Buffer.byteLength(text) > 512 * 1024)
      return { status: 400, body: JSON.stringify({ status: "invalid event" }) };
    const open = incidents.find(
      (each) => each.isOpen && each.dedup_key === event.dedup_key && each.routing_key === event.routing_key,
    );
    if (event.event_action === "trigger" && !open) incidents.push({ ...event, isOpen: true });
    if (event.event_action === "resolve" && open) open.isOpen = false;
    return { status: 202, body: JSON.stringify({ status: "success", dedup_key: event.dedup_key }) };
  };
  return { receiver, url: receiver.url, routing_key: randomBytes(16).toString("hex"), incidents };
}

/** It is deleted after the test, so that no later alert is sent to a port that has been given up. */
export async function addChannel({ api }: Pick<TestWorkspace, "api">, fields: object) {
  const { status, body, text } = await api("POST", "/v1/alert-channels", fields);
  expect(status, text).toBe(201);
  const path = `/v1/alert-channels/${body.id}`;
  onTestFinished(async () => void (await api("DELETE", path)));
  return { ...body, path, read: async () => (await api("GET", path)).body };
}

/** One round of all that stands between a cause and its channels. */
export async function monitorOnce({ services, clock }: Harness, afterMs = 0) {
  clock.advance(afterMs);
  await followLogs(services, alertsFollower);
  for (const step of [foldStats, checkConditions, tellAlerts, sendDueMail]) await step(services);
  await performDue(services, channelEffect);
}
