import { expect, onTestFinished, test } from "vitest";
import { createTestDatabase } from "@/e2e/support/database";
import { manyMessages } from "@/e2e/support/meta-bodies";
import { startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";
import { startSmtpServer } from "@/e2e/support/smtp";

const EVENTS = 30;

test("after an outage past the horizon, one email and one replay bring every event, across a restart", async () => {
  const [smtp, receiver] = await Promise.all([startSmtpServer(), startReceiver()]);
  const database = await createTestDatabase();
  const options = {
    databaseUrl: database.url,
    env: {
      SMTP_URL: smtp.url,
      POSTERN_RETRY_SCHEDULE: "300ms",
      POSTERN_RETRY_HORIZON: "2s",
      POSTERN_CIRCUIT_TICK: "300ms",
    },
  };
  let product = await startProduct(options);
  onTestFinished(
    async () =>
      void (await product.stop(), await Promise.all([smtp.stop(), receiver.stop(), database.drop()])),
  );
  const get = async (path: string) => (await product.api("GET", path)).body;
  const endpoint = (
    await product.api("POST", "/v1/webhooks", { url: receiver.url, event_types: ["message.inbound"] })
  ).body;

  await receiver.stop();
  expect(
    await product.ingest(await product.addSource(), manyMessages(EVENTS, { text: "A private word" })),
  ).toBe(200);
  await expect.poll(async () => (await get("/v1/webhook-deliveries?status=dead")).data).toHaveLength(EVENTS);
  await expect.poll(() => smtp.mails).toHaveLength(1);
  const [mail] = smtp.mailsTo(product.admin.email);
  expect(mail!.text + mail!.html).not.toContain("A private word");
  const link = new URL(mail!.links.find((href) => href.includes("replay=1"))!).searchParams;
  expect(link.get("endpoint_id")).toBe(endpoint.id);

  // Paused, so that the whole replay is still to be sent when Postern restarts.
  await product.api("PATCH", `/v1/webhooks/${endpoint.id}`, { status: "disabled" });
  await receiver.restart();
  const { status, body } = await product.api("POST", `/v1/webhooks/${link.get("endpoint_id")}/replay`, {
    status: link.get("status"),
  });
  expect({ status, body }).toMatchObject({ status: 202, body: { queued: EVENTS, next_from_seq: null } });
  await product.stop();
  // With the usual horizon, since a busy machine can take two seconds to send the first probe.
  product = await startProduct({ ...options, env: { ...options.env, POSTERN_RETRY_HORIZON: undefined } });
  await product.api("PATCH", `/v1/webhooks/${endpoint.id}`, { status: "active" });
  await expect
    .poll(() => get(`/v1/replays/${body.replay_id}`))
    .toMatchObject({ status: "completed", progress: { succeeded: EVENTS } });

  const logged = (await get("/v1/events?since=0&type=message.inbound")).data;
  const arrived = new Map(receiver.arrivals.map(({ json }) => [json.seq, json]));
  expect(logged).toHaveLength(EVENTS);
  expect([...arrived.values()].sort((a, b) => a.seq - b.seq)).toEqual(logged);
  expect((await get(`/v1/webhooks/${endpoint.id}`)).circuit).toBe("closed");
  expect(smtp.mails).toHaveLength(1);
});
