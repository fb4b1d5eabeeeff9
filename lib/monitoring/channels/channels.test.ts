import { createHash } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { addChannel, monitorOnce, startPagerDuty, startSlack } from "@/e2e/support/on-call";
import { savedMailTo } from "@/e2e/support/people";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { endAlert, raiseAlert, raiseMachineAlert } from "@/lib/base/alerting/raise-alert";
import { DAY, MINUTE, SECOND } from "@/lib/base/clock";
import { startOutbox } from "@/lib/base/outbox/outbox";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { channelEffect } from "./send-message";

const WINDOW = 15 * MINUTE;
const harness = sharedHarness();
const monitor = (afterMs = 0) => monitorOnce(harness, afterMs);

async function openOnCall() {
  const pipeline = await openPipeline(harness);
  const { db } = harness.services;
  const about = { workspaceId: pipeline.id, kind: "number_quality", aspect: "flagged" } as const;
  return {
    ...pipeline,
    flag: (subjectId = "1", name = "+1 202 555 0100") =>
      raiseAlert(db, { ...about, subjectId, name, detail: null, eventId: "evt_1", episode: "flagged" }),
    unflag: (subjectId = "1") => endAlert(db, { ...about, subjectId }),
    alerts: async (query = "") => (await pipeline.api("GET", `/v1/alerts?${query}`)).body.data,
    async addSlack(fields = {}) {
      const slack = await startSlack(harness.clock);
      return Object.assign(slack, {
        channel: await addChannel(pipeline, { type: "slack", url: slack.url, ...fields }),
      });
    },
    async addPagerDuty(fields = {}) {
      const pagerDuty = await startPagerDuty();
      const { url, routing_key } = pagerDuty;
      return {
        ...pagerDuty,
        channel: await addChannel(pipeline, { type: "pagerduty", url, routing_key, ...fields }),
      };
    },
    async addWebhook(fields = {}) {
      const receiver = await pipeline.addReceiver();
      const channel = await addChannel(pipeline, { type: "webhook", url: receiver.url, ...fields });
      return {
        receiver,
        channel,
        told: () => receiver.arrivals.map(({ json }) => `${json.type} ${json.alert.kind}`),
      };
    },
  };
}

// First, since the library holds the signature's time against the real clock.
test("an alert opens and resolves in Slack, PagerDuty and a signed webhook", async () => {
  const { id, flag, unflag, alerts, addSlack, addPagerDuty, addWebhook } = await openOnCall();
  const [slack, pagerDuty, webhook] = [await addSlack(), await addPagerDuty(), await addWebhook()];
  const choosy = await addWebhook({ kinds: ["disk_low"] });
  await flag();
  await monitor();
  const [alert] = await alerts("status=open");
  expect(pagerDuty.incidents).toMatchObject([
    { isOpen: true, dedup_key: alert.id, payload: { summary: alert.title }, links: [{ href: alert.url }] },
  ]);
  const late = await addWebhook();
  await unflag();
  await monitor();

  const link = `<https://postern.test/events?event=evt_1&workspace=${id}|See what Meta sent>`;
  expect(slack.texts).toEqual([
    `🚨 ${alert.title}\n${alert.summary}\n${alert.remedy}\n${link}`,
    `✅ Resolved: Meta has flagged the number +1 202 555 0100\n${link}`,
  ]);
  expect(pagerDuty.incidents).toMatchObject([{ isOpen: false }]);
  const verifier = new Webhook(webhook.channel.secret);
  expect(
    webhook.receiver.arrivals.map(({ text, headers }) => verifier.verify(text, headers as any)),
  ).toMatchObject([
    { type: "alert.opened", alert: { id: alert.id, status: "open" } },
    { type: "alert.resolved", alert: { id: alert.id, status: "resolved" } },
  ]);
  expect([choosy.told(), late.told(), await alerts("status=open")]).toEqual([[], [], []]);
  expect(await alerts("status=Resolved")).toMatchObject([{ id: alert.id, resolved_at: expect.any(String) }]);
});

test("a name stays text, and a long one fits every service", async () => {
  const { flag, addSlack, addPagerDuty } = await openOnCall();
  const [slack, pagerDuty] = [await addSlack(), await addPagerDuty()];
  await flag("1", "<!channel> @everyone\n[a](https://example.com) & <https://example.com|b>");
  await flag("2", "📦&".repeat(1000));
  await monitor();
  const [named, long] = slack.texts.toSorted((left, right) => left.length - right.length) as [string, string];
  expect(named).toContain("&lt;!channel&gt; @\u200beveryone [a]\u200b(https://example.com) &amp; &lt;https");
  expect(long.length).toBeLessThan(2000);
  expect(long).toMatch(/…\n<https:/);
  expect(pagerDuty.incidents).toHaveLength(2);
});

test("a cause that flaps is one incident, which is told again if it lasts, and resolves at once", async () => {
  const { flag, unflag, alerts, addWebhook } = await openOnCall();
  const { told, receiver } = await addWebhook();
  for (let flap = 0; flap < 8; flap++) {
    await flag();
    await monitor(SECOND);
    await unflag();
    await monitor(SECOND);
  }
  await flag();
  await monitor();
  const pair = ["alert.opened number_quality", "alert.resolved number_quality"];
  expect(told()).toEqual(pair);
  expect(await alerts()).toMatchObject([{ status: "open", times_opened: 9 }]);

  await monitor(WINDOW);
  await unflag();
  await monitor();
  await monitor(WINDOW + MINUTE);
  expect(told()).toEqual([...pair, ...pair]);
  await flag();
  await monitor();
  const ids = receiver.arrivals.map(({ json }) => json.alert.id);
  expect(ids.map((id) => id === ids[0])).toEqual([true, true, true, true, false]);
});

test("Slack's Retry-After is kept to, and is no failure", async () => {
  const { flag, addSlack } = await openOnCall();
  const slack = await addSlack();
  slack.receiver.onEvent = { status: 429, headers: { "retry-after": "120" } };
  await flag();
  await monitor();
  await monitor(MINUTE);
  expect(slack.receiver.arrivals).toHaveLength(1);
  expect(await slack.channel.read()).toMatchObject({ status: "ok", waiting: 1 });
  slack.receiver.onEvent = 200;
  await monitor(MINUTE);
  expect(await slack.channel.read()).toMatchObject({ status: "ok", waiting: 0 });
});

test("a channel that fails is reported through the others, and once mended gets what it missed, in order", async () => {
  const { api, flag, unflag, alerts, addSlack, addWebhook } = await openOnCall();
  const [slack, webhook] = [await addSlack({ name: "#ops" }), await addWebhook()];
  slack.isArchived = true;
  await flag();
  await monitor();
  await unflag();
  for (let round = 0; round < 3; round++) await monitor(MINUTE);
  expect(await slack.channel.read()).toMatchObject({
    status: "failing",
    waiting: 2,
    last_error: expect.stringContaining("410 channel_is_archived"),
  });
  expect(await alerts("status=open")).toMatchObject([{ title: "Alerts are not reaching #ops" }]);

  const next = await startSlack(harness.clock);
  await api("PATCH", slack.channel.path, { url: next.url });
  await monitor();
  expect(next.texts).toEqual([
    expect.stringMatching(/^🚨 Meta/),
    expect.stringMatching(/^✅ Resolved: Meta/),
  ]);
  expect(webhook.told().slice(2)).toEqual(["alert.opened channel_failing", "alert.resolved channel_failing"]);
});

test("a channel that hangs delays no other", async () => {
  const { flag, addWebhook } = await openOnCall();
  const [hanging, quick] = [await addWebhook(), await addWebhook()];
  hanging.receiver.onEvent = "hang";
  for (const number of "123") await flag(number);
  await tellAlerts(harness.services);
  const outbox = startOutbox(harness.services, [channelEffect]);
  await expect.poll(() => [hanging.told().length, quick.told().length]).toEqual([1, 3]);
  await Promise.all([outbox.stop(), hanging.receiver.stop()]);
});

test("what is refused for good, or for a week, is given up, and so is its resolve", async () => {
  const { flag, unflag, addPagerDuty, addWebhook } = await openOnCall();
  const kinds = ["number_quality"];
  const [pagerDuty, webhook] = [
    await addPagerDuty({ routing_key: "short", kinds }),
    await addWebhook({ kinds }),
  ];
  webhook.receiver.onEvent = 400;
  await flag();
  await unflag();
  await monitor();
  expect(pagerDuty.receiver.arrivals).toHaveLength(1);
  expect(await pagerDuty.channel.read()).toMatchObject({
    waiting: 0,
    last_error: expect.stringContaining("32-char"),
  });
  expect(await webhook.channel.read()).toMatchObject({ waiting: 2 });
  await monitor(8 * DAY);
  expect(await webhook.channel.read()).toMatchObject({ waiting: 0, status: "failing" });
  expect(webhook.told()).not.toContain("alert.resolved number_quality");
});

test("a client's alerts reach its parent's channels and addresses, but the machine's are not raised in it", async () => {
  const [parent, client, stranger] = [await openOnCall(), await openOnCall(), await openOnCall()];
  const { db } = harness.services;
  const address = `${parent.id}@example.com`;
  await parent.api("PATCH", "/v1/settings", { alert_emails: [address] });
  const [slack, own, other] = [
    await parent.addSlack(),
    await client.addWebhook(),
    await stranger.addWebhook(),
  ];
  await db.workspace.update({ where: { id: client.id }, data: { parentId: parent.id, name: "Bakery" } });
  await client.flag();
  await monitor();
  expect(slack.texts).toEqual([expect.stringMatching(`^🚨 Bakery: Meta[^]*workspace=${client.id}`)]);
  expect([own.told().length, other.told().length]).toEqual([1, 0]);
  expect(await savedMailTo(harness, address)).toMatchObject([
    { subject: expect.stringContaining("Bakery: Meta") },
  ]);
  const { body: status } = await client.api("GET", "/v1/status");
  expect(status.mail.to_parent).toBe(true);
  expect(JSON.stringify([status, await client.alerts()])).not.toContain(address);

  await raiseMachineAlert(db, { kind: "no_worker", subjectId: "", since: null });
  await parent.flag("2");
  await monitor(MINUTE);
  expect([await client.alerts("kind=no_worker"), own.told().length]).toEqual([[], 1]);
  expect(await parent.alerts("kind=no_worker")).toHaveLength(1);

  // As when the client is deleted.
  await db.alert.deleteMany({ where: { workspaceId: client.id } });
  await monitor(MINUTE);
  expect(slack.texts.at(-1)).toMatch(/^✅ Resolved: Bakery: Meta/);
});

test("a test says how it went, and leaves no incident open", async () => {
  const { api, addSlack, addPagerDuty } = await openOnCall();
  const [slack, pagerDuty] = [await addSlack(), await addPagerDuty()];
  const tested = async ({ path }: any) => (await api("POST", `${path}/test`)).body;
  expect(await tested(pagerDuty.channel)).toMatchObject({ succeeded: true, http_status: 202 });
  await monitor();
  expect(pagerDuty.incidents).toMatchObject([{ isOpen: false, payload: { severity: "info" } }]);

  slack.receiver.onEvent = ({ path }) => ({ status: 404, body: `Cannot POST ${path}` });
  const failure = await tested(slack.channel);
  expect(failure).toMatchObject({ succeeded: false, explanation: "It answered 404." });
  expect(JSON.stringify([failure, await slack.channel.read()])).not.toContain("sesame");
  slack.receiver.onEvent = 200;
  await tested(slack.channel);
  expect(await slack.channel.read()).toMatchObject({ status: "ok", last_error: null });
});

test("secrets are sealed and never read back, yet can be compared, and the same PATCH changes nothing", async () => {
  const { id, api, addPagerDuty } = await openOnCall();
  const labels = { external_id: "pager", metadata: { team: "ops" }, kinds: ["disk_low"] };
  const { channel, url, routing_key, receiver } = await addPagerDuty(labels);
  const fingerprint = (value: string) =>
    createHash("sha256").update(`${channel.id}:${value}`).digest("hex").slice(0, 12);
  const shown = await channel.read();
  expect(shown).toMatchObject({
    ...labels,
    host: `127.0.0.1:${receiver.port}`,
    fingerprints: { url: fingerprint(url), routing_key: fingerprint(routing_key) },
  });
  const audit = async () => (await api("GET", "/v1/audit-log?action=alert_channel.*")).body.data;
  const rows = await harness.services.db.alertChannel.findMany({ where: { workspaceId: id } });
  expect(JSON.stringify([shown, rows, await audit()])).not.toMatch(new RegExp(`${routing_key}|/hook`));

  harness.clock.advance(MINUTE);
  const same = { type: "PagerDuty", url: ` ${url} `, routing_key, ...labels };
  expect((await api("PATCH", channel.path, same)).body).toEqual(shown);
  expect(await audit()).toHaveLength(1);
  expect((await api("PATCH", channel.path, { kinds: null, expected: { kinds: ["no_worker"] } })).status).toBe(
    409,
  );
  expect((await api("PATCH", channel.path, { kinds: null })).body).toMatchObject({
    kinds: null,
    external_id: "pager",
  });
  expect((await api("POST", "/v1/alert-channels", same)).body.error.code).toBe("conflict");
  expect((await api("GET", "/v1/alert-channels?external_id=pager")).body.data).toHaveLength(1);
  expect((await api("GET", "/v1/alert-channels?external_id=other")).body.data).toEqual([]);
});

test("bad input is refused at its field, PagerDuty's URL is the default, and there is a limit", async () => {
  const { api, addReceiver } = await openOnCall();
  const { url } = await addReceiver();
  const refused = async (body: object) =>
    (await api("POST", "/v1/alert-channels", body)).body.error.details.fields.map(({ path }: any) => path);
  expect(await refused({ type: "slack", routing_key: "k" })).toEqual(["url", "routing_key"]);
  expect(await refused({ type: "pagerduty" })).toEqual(["routing_key"]);
  expect(await refused({ type: "webhook", url, secret: "not in the format" })).toEqual(["secret"]);
  expect(await refused({ type: "slack", url: "http://chat.invalid/", kinds: ["disk"] })).toEqual([
    "url",
    "kinds.0",
  ]);

  const { body } = await api("POST", "/v1/alert-channels", {
    type: "pagerduty",
    routing_key: "k".repeat(32),
  });
  const retyped = await api("PATCH", `/v1/alert-channels/${body.id}`, { type: "slack" });
  await api("DELETE", `/v1/alert-channels/${body.id}`);
  expect([body.host, retyped.status]).toEqual(["events.pagerduty.com", 422]);

  onTestFinished(async () => void (await harness.services.db.alertChannel.deleteMany()));
  const answers = await Promise.all(
    Array.from({ length: 21 }, () => api("POST", "/v1/alert-channels", { type: "slack", url })),
  );
  expect(answers.flatMap(({ body }) => body.error?.code ?? [])).toEqual(["limit_reached"]);
});
