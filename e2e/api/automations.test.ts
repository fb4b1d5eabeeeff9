import { expect, onTestFinished, test } from "vitest";
import { openWindow } from "@/cli/demo/meta-stand-in/windows";
import { administer } from "@/e2e/support/database";
import { CUSTOMER_WA_ID, textMessage } from "@/e2e/support/meta-bodies";
import { startProduct } from "@/e2e/support/product";

test("a worker killed between deciding and sending repeats no reply, and loses none that it had not begun", async () => {
  const product = await startProduct();
  onTestFinished(async () => void (await product.stop()));
  const { api, graph } = product;
  const app = graph.addApp();
  const number = graph.addNumber(graph.addAccount());
  openWindow(number, CUSTOMER_WA_ID);
  const source = await api("POST", "/v1/sources", {
    name: "App",
    app_secret: app.secret,
    access_token: app.accessToken,
  });
  await api("POST", "/v1/automations", {
    name: "Greeting",
    event_types: ["message.inbound"],
    cooldown_minutes: 0,
    actions: [{ type: "reply", message: { text: { body: "Hello" } } }],
  });
  const runs = async () => (await api("GET", "/v1/automation-runs")).body.data.reverse();
  const sends = () => graph.calls.filter(({ path }) => path === `/${number.id}/messages`);

  // The first reply hangs at Meta, and the second waits behind it.
  graph.fail(`POST /${number.id}/messages`, "hang");
  const to = {
    phoneNumberId: number.id,
    wabaId: number.account.id,
    timestamp: Math.floor(Date.now() / 1000),
  };
  for (const text of ["One", "Two"])
    await product.ingest({ id: source.body.id, secret: app.secret }, textMessage({ ...to, text }));
  await expect.poll(async () => [(await runs()).length, sends().length]).toEqual([2, 1]);
  process.kill(product.pidOf("worker"), "SIGKILL");
  await product.waitForOutput(/The worker process stopped/);
  // It would run out by itself in 20 seconds.
  await administer(
    "UPDATE outbox SET leased_until = now() WHERE kind = 'automation_run'",
    product.databaseUrl,
  );

  await expect
    .poll(runs)
    .toMatchObject([
      { status: "failed", actions: [{ error: { may_have_happened: true } }] },
      { status: "completed" },
    ]);
  expect(sends()).toHaveLength(2);
}, 60_000);
