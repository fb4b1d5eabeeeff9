import { afterAll, expect, test } from "vitest";
import { textMessage } from "@/e2e/support/meta-bodies";
import { addWorker, openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { startSmtpServer } from "@/e2e/support/smtp";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";

const smtp = await startSmtpServer();
afterAll(() => smtp.stop());
const harness = sharedHarness({ env: { SMTP_URL: smtp.url } });

test("a delivery that dies while the mail server is down is told once, after a restart", async () => {
  const { id, api, post, addEndpoint, addReceiver, deliveryThat, jumpTo } = await openPipeline(harness);
  await harness.services.db.workspace.update({
    where: { id },
    data: { alertEmails: ["oncall@example.com"] },
  });
  const receiver = await addReceiver();
  receiver.onEvent = { status: 503, body: "the receiver's words" };
  const endpoint = await addEndpoint({
    url: `${receiver.url}/sesame?token=sesame`,
    event_types: ["message.*"],
  });
  const worker = await addWorker(harness);
  await smtp.stop();

  await post(textMessage({ text: "the customer's words" }));
  await deliveryThat({ status: "failed" });
  await jumpTo(new Date(Date.now() + DAY + HOUR));
  const latestMail = async () => (await api("GET", "/v1/alerts")).body.data[0]?.mail;
  await expect.poll(latestMail).toMatchObject({ state: "waiting", last_error: expect.any(String) });

  await worker.stop();
  await smtp.restart();
  harness.clock.advance(MINUTE);
  await Promise.all([addWorker(harness), addWorker(harness)]);
  await expect.poll(latestMail).toMatchObject({ state: "sent" });

  expect(smtp.mails).toMatchObject([
    {
      to: ["oncall@example.com"],
      subject: `[Postern] 1 delivery to 127.0.0.1:${receiver.port} is dead`,
      text: expect.stringContaining("Last error: HTTP 503"),
      links: [
        `https://postern.test/deliveries?endpoint_id=${endpoint.id}&status=dead&replay=1&workspace=${id}`,
      ],
    },
  ]);
  expect(JSON.stringify(smtp.mails)).not.toMatch(/sesame|words/);
  expect((await api("GET", "/v1/status")).body).toMatchObject({
    first_run: { source_added: true, handshake_seen: false, event_received: true, delivery_succeeded: false },
    endpoints: [{ endpoint_id: endpoint.id, dead: 1, last_failure: { http_status: 503 } }],
  });
});
