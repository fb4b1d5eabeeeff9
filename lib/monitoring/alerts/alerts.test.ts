import { randomUUID } from "node:crypto";
import { afterAll, expect, test } from "vitest";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { addChannel } from "@/e2e/support/on-call";
import { sendDueMail } from "@/e2e/support/outbox";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { startSmtpServer } from "@/e2e/support/smtp";
import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import { DAY, MINUTE, SECOND } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { endAll } from "@/lib/delivery/backlog/settle";
import { foldStats } from "@/lib/monitoring/stats/fold-stats";
import { checkConditions } from "./check-conditions";
import { startHeartbeat, workerCheck } from "./heartbeat";
import { purgeAlerts } from "./list-alerts";
import { tellAlerts } from "./tell-alerts";

const WINDOW = 15 * MINUTE;
const smtp = await startSmtpServer();
afterAll(() => smtp.stop());
const harness = sharedHarness({ env: { SMTP_URL: smtp.url } });
let processes: Services[] | undefined;

/** One round of monitoring, in two processes at once. */
async function monitor(afterMs = 0) {
  harness.clock.advance(afterMs);
  processes ??= [harness.services, harness.addServices()];
  for (const step of [foldStats, checkConditions, tellAlerts, sendDueMail])
    await Promise.all(processes.map(step));
}

async function openWatched() {
  const pipeline = await openPipeline(harness);
  const address = `${pipeline.id}@example.com`;
  await harness.services.db.workspace.update({
    where: { id: pipeline.id },
    data: { alertEmails: [address] },
  });
  const mails = () => smtp.mailsTo(address);
  const subjects = () => mails().map(({ subject }) => subject.replace("[Postern] ", ""));
  const status = async () => (await pipeline.api("GET", "/v1/status")).body;
  const open = async () => (await pipeline.api("GET", "/v1/alerts?status=open")).body.data;
  return { ...pipeline, address, mails, subjects, status, open };
}

test("ten thousand deaths are one email, and then a digest for each window", async () => {
  const { id, addEndpoint, subjects, api } = await openWatched();
  const endpoint = await addEndpoint({ description: "Orders" });
  const { db } = harness.services;
  const now = harness.clock.now();
  const rows = Array.from({ length: 10_000 }, (_, index) => ({
    endpointId: endpoint.id,
    deliveryId: newId("dlv", now),
    eventSeq: index + 1,
    attemptCount: 0,
    horizonFrom: now,
    isReplay: false,
    pulledForward: false,
    madeAt: now.getTime(),
    eventType: null,
  }));
  await db.delivery.createMany({
    data: rows.map(({ endpointId, deliveryId, eventSeq }) => ({
      workspaceId: id,
      endpointId,
      id: deliveryId,
      eventSeq,
      eventType: "message.status",
      createdAt: now,
    })),
  });
  let dead = 0;
  const killUpTo = async (last: number) => {
    await endAll(db, id, rows.slice(dead, (dead = last)), { status: "dead", at: now });
    await monitor(MINUTE);
  };
  await killUpTo(1);
  await killUpTo(4000);
  await killUpTo(10_000);
  expect(subjects()).toEqual(["1 delivery to Orders is dead"]);
  await monitor(WINDOW);
  await monitor(WINDOW);
  expect(subjects()).toEqual(["1 delivery to Orders is dead", "9,999 deliveries to Orders are dead"]);
  expect((await api("GET", "/v1/alerts?kind=deliveries_dead")).body.data).toMatchObject([
    { count: 9999, subject_id: endpoint.id, mail: { state: "sent" } },
    { count: 1 },
  ]);
});

test("a circuit is told once it has been open for a window, and so is its recovery, but not a short blip", async () => {
  const { addEndpoint, subjects, open } = await openWatched();
  const { id } = await addEndpoint({ description: "CRM" });
  const setCircuit = (circuitOpenedAt: Date | null) =>
    harness.services.db.endpoint.update({ where: { id }, data: { circuitOpenedAt } });
  await setCircuit(harness.clock.now());
  await monitor(WINDOW - MINUTE);
  await setCircuit(null);
  await monitor(WINDOW);
  expect(subjects()).toEqual([]);

  await setCircuit(harness.clock.now());
  await monitor(WINDOW);
  await monitor(WINDOW);
  expect(await open()).toMatchObject([{ kind: "circuit_open" }]);
  await setCircuit(null);
  await monitor();
  expect(await open()).toEqual([]);
  await monitor(WINDOW);
  expect(subjects()).toEqual(["CRM is failing, and its circuit is open", "CRM has recovered"]);
});

test("signatures that keep failing are told each day, and a stray one is not", async () => {
  const { post, subjects, open } = await openWatched();
  const postWrongly = () => post(templateUpdate(), { secret: "wrong" });
  await postWrongly();
  await monitor();
  expect(subjects()).toEqual([]);
  await Promise.all([postWrongly(), postWrongly()]);
  await monitor();
  await postWrongly();
  await monitor(DAY);
  expect(subjects()).toEqual(["Signatures are failing on App"]);
  await postWrongly();
  await monitor();
  expect([subjects().length, (await open()).length]).toEqual([2, 1]);
  await post(templateUpdate());
  await monitor();
  expect(await open()).toEqual([]);
});

test("each silence beyond a source's limit is told once", async () => {
  const { api, post, source, subjects } = await openWatched();
  await api("PATCH", `/v1/sources/${source.id}`, { silence_alert_minutes: 60 });
  await post(templateUpdate());
  await monitor(59 * MINUTE);
  expect(subjects()).toEqual([]);
  await monitor(2 * MINUTE);
  await monitor(DAY);
  expect(subjects()).toEqual(["App has gone silent"]);
  await post(templateUpdate());
  await monitor(61 * MINUTE);
  expect(subjects()).toHaveLength(2);
});

test("what other features raise is told, without the secrets in its URLs", async () => {
  const { id: workspaceId, mails } = await openWatched();
  const { db } = harness.services;
  const urls = {
    expectedUrl: "https://ours.example.com/hook/sesame",
    actualUrl: "https://theirs.example.com/?key=sesame",
  };
  await raiseAlert(db, {
    workspaceId,
    kind: "route_drifted",
    subjectId: "con_1",
    number: "+1 202 555 0100",
    ...urls,
  });
  await raiseAlert(db, { workspaceId, kind: "deliveries_expired", subjectId: randomUUID(), count: 7 });
  await monitor();
  const told = JSON.stringify(mails());
  expect(told).toContain("Goes to: https://theirs.example.com");
  expect(told).toContain("7 deliveries to a deleted endpoint expired unsent");
  expect(told).not.toContain("sesame");
});

test("a test email says how it went, outlasts a mail server that is down, and is limited", async () => {
  const { api, address, subjects, status } = await openWatched();
  await smtp.stop();
  expect((await api("POST", "/v1/alerts/test")).body.mail).toMatchObject({
    state: "waiting",
    recipients: [address],
  });
  expect((await status()).mail).toMatchObject({ waiting: 1, error: expect.stringContaining("ECONNREFUSED") });
  await smtp.restart();
  await monitor(2 * MINUTE);
  expect(subjects()).toEqual(["This is a test alert"]);
  expect((await status()).mail).toMatchObject({ transport: "smtp", waiting: 0, error: null });

  const answers = await Promise.all(Array.from({ length: 6 }, () => api("POST", "/v1/alerts/test")));
  expect(answers.map(({ body }) => body.mail?.state ?? body.error.code).sort()).toEqual([
    "rate_limited",
    ...Array(5).fill("sent"),
  ]);
});

test("a refused address is named, and mail is failing only when it reaches nobody", async () => {
  const { api, address, status } = await openWatched();
  const [gone, busy] = [`gone-${address}`, `busy-${address}`];
  const tell = (...alert_emails: string[]) => api("PATCH", "/v1/settings", { alert_emails });
  smtp.refusals.set(gone, "550 5.1.1").set(busy, 451);
  await tell(gone, busy);
  await api("POST", "/v1/alerts/test");
  expect((await status()).mail.error).toContain(gone);

  smtp.refusals.delete(busy);
  await monitor(MINUTE);
  const { error, refused } = (await status()).mail;
  expect([error, refused]).toEqual([null, [{ address: gone, reason: "550 5.1.1 Not accepted" }]]);
  expect((await api("GET", "/v1/alerts")).body.data[0].mail).toMatchObject({
    state: "sent",
    last_error: expect.stringContaining(gone),
  });

  await tell(gone);
  await api("POST", "/v1/alerts/test");
  expect((await status()).mail).toMatchObject({
    error: expect.stringContaining(gone),
    refused: [{ address: gone }],
  });
  await tell(address);
  expect((await status()).mail).toMatchObject({ error: null, refused: [] });
});

test("mail that reaches nobody is reported through the channels, until one gets through", async () => {
  const watched = await openWatched();
  const { api, address, open } = watched;
  await addChannel(watched, { type: "webhook", url: (await watched.addReceiver()).url });
  smtp.refusals.set(address, 451);
  await api("POST", "/v1/alerts/test");
  for (let round = 0; round < 3; round++) await monitor(MINUTE);
  expect(await open()).toMatchObject([{ kind: "channel_failing", subject_id: "email", mail: null }]);
  smtp.refusals.delete(address);
  await monitor(MINUTE);
  await monitor();
  expect(await open()).toEqual([]);
});

test("alerts go to the owners by default, and to no other workspace", async () => {
  const { id: workspaceId, api } = await harness.addWorkspace();
  expect((await api("POST", "/v1/alerts/test")).status).toBe(409);
  expect((await api("GET", "/v1/alerts")).body.data).toEqual([]);
  const createdAt = new Date();
  for (const role of ["owner", "operator"] as const) {
    const memberships = { create: { workspaceId, role, createdAt } };
    await harness.services.db.user.create({
      data: { id: role, email: `${role}@example.com`, createdAt, memberships },
    });
  }
  expect((await api("POST", "/v1/alerts/test")).body.mail.recipients).toEqual(["owner@example.com"]);
});

test("the web process tells when no worker runs, but gives one time to start", async () => {
  const { subjects, status, open } = await openWatched();
  const { db } = harness.services;
  const checks = [workerCheck(harness.services), workerCheck(harness.services)];
  async function checkAfter(milliseconds: number) {
    harness.clock.advance(milliseconds);
    await Promise.all(checks.map((check) => check()));
    await monitor();
  }
  await checkAfter(0);
  const heartbeat = startHeartbeat(harness.services);
  await expect.poll(async () => (await status()).workers.alive).toBe(1);
  await checkAfter(MINUTE);
  await heartbeat.stop();
  expect((await status()).workers.alive).toBe(0);
  await checkAfter(SECOND);
  expect(subjects()).toEqual([]);

  await db.$executeRaw`UPDATE worker_heartbeats SET beat_at = beat_at - interval '1 minute'`;
  await checkAfter(SECOND);
  await checkAfter(WINDOW);
  expect(subjects()).toEqual(["No worker is running"]);

  await db.$executeRaw`UPDATE worker_heartbeats SET beat_at = now(), stopped_at = NULL`;
  await checkAfter(SECOND);
  expect(await open()).toEqual([]);
});

test("alerts and their mail are purged after 90 days", async () => {
  const { api } = await openWatched();
  await api("POST", "/v1/alerts/test");
  harness.clock.advance(91 * DAY);
  await purgeAlerts(harness.services);
  expect((await api("GET", "/v1/alerts")).body.data).toEqual([]);
  expect(await harness.services.db.mail.count()).toBe(0);
});
