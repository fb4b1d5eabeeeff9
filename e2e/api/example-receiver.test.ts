import { expect, onTestFinished, test } from "vitest";
import { runNode } from "@/e2e/support/command";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { freePort } from "@/e2e/support/free-port";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { packageRoot } from "@/lib/base/config/package";
import { newSecret } from "@/lib/delivery/formats/format";

const harness = sharedHarness({ queue: "PostgreSQL" });

test("the example verifies, stores each fact once, answers, and works afterwards", async () => {
  const database = await createTestDatabase({ migrated: false });
  onTestFinished(database.drop);
  const [secret, port] = [newSecret(), await freePort()];
  const example = runNode([`${packageRoot}/examples/receiver.mjs`], {
    env: { RECEIVER_DATABASE_URL: database.url, WEBHOOK_SECRET: secret, RECEIVER_PORT: String(port) },
  });
  onTestFinished(async () => void (await example.stop()));
  await example.waitForOutput(/Listening/);

  const { api, post, deliveryThat } = await openPipeline(harness);
  const url = `http://127.0.0.1:${port}/`;
  const endpoint = await api("POST", "/v1/webhooks", { url, secret, event_types: ["message.inbound"] });
  expect(endpoint.body.status).toBe("active");
  await post(textMessage({ id: "wamid.ONCE", text: "Hello \u0000" }));
  const { id } = await deliveryThat({ status: "succeeded" });
  expect((await api("POST", `/v1/webhook-deliveries/${id}/replay`)).body.status).toBe("succeeded");
  expect((await fetch(url, { method: "POST", body: '{"dedupe_key":"unsigned"}' })).status).toBe(401);

  await expect
    .poll(() => administer("SELECT dedupe_key, due_at FROM received_events", database.url))
    .toEqual([{ dedupe_key: "msg:wamid.ONCE", due_at: null }]);
  await expect.poll(example.stdout).toBe('{"worked_on":"msg:wamid.ONCE","text":"Hello \\u0000"}\n');
});
