import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { freePort } from "@/e2e/support/free-port";
import { messageItem, messagesBody, statusItem, together } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { snippetIn } from "@/e2e/support/snippets";
import { PYTHON } from "@/e2e/support/tools";

const SECRET = "the-secret-of-the-bot";
const VERIFY_TOKEN = "the token & more";
const [ANA, BEN] = ["12025550142", "12025550143"];

const harness = sharedHarness({ queue: "PostgreSQL" });
const bot = { url: "", printed: "", errors: "" };

// The example has no access token, and without one pywa makes no call to Meta.
beforeAll(async () => {
  const folder = temporaryFolder();
  const port = await freePort();
  writeFileSync(join(folder.path, "bot.py"), snippetIn("formats.md", "from pywa import"));
  // Threads would print into each other's lines.
  const run = ["run", "--without-threads", "--port", String(port)];
  const child = spawn(PYTHON, ["-m", "flask", "--app", "bot", ...run], {
    cwd: folder.path,
    env: { ...process.env, WEBHOOK_SECRET: SECRET, VERIFY_TOKEN, PYTHONUTF8: "1" },
  });
  const exited = once(child, "exit");
  bot.url = `http://127.0.0.1:${port}/`;
  child.stdout.setEncoding("utf8").on("data", (text) => (bot.printed += text));
  await new Promise<void>((resolve, reject) => {
    child.stderr.on("data", (text) => (bot.errors += text).includes("Running on") && resolve());
    exited.then(() => reject(new Error(`The bot did not start:\n${bot.errors}`)), reject);
  });
  return async () => void (child.kill(), await exited, folder.remove());
});

async function connectBot(given: object = {}) {
  const pipeline = await openPipeline(harness);
  const endpoint = { url: bot.url, format: "meta", secret: SECRET, verify_token: VERIFY_TOKEN, ...given };
  const { status, body } = await pipeline.api("POST", "/v1/webhooks", endpoint);
  const path = `/v1/webhooks/${body.id ?? body.error.details.endpoint_id}`;
  onTestFinished(async () => void (await pipeline.api("DELETE", path)));
  return { ...pipeline, status, body, path };
}

const userIdOf = (waId: string): string => `US.${waId}`;
const contactsOf = (...waIds: string[]): object[] =>
  waIds.map((wa_id) => ({ profile: { name: "Test Customer" }, wa_id, user_id: userIdOf(wa_id) }));

function messageFrom(from: string, id: string, text = "Hello"): object {
  return { ...messageItem({ id, from, text }), from_user_id: userIdOf(from) };
}

function statusOf(recipientId: string, id: string, status: string): object {
  return { ...statusItem({ id, recipientId, status }), recipient_user_id: userIdOf(recipientId) };
}

async function expectPrinted(...lines: string[]): Promise<void> {
  await expect.poll(() => bot.printed.split("\n")).toEqual(expect.arrayContaining(lines));
}

test("pywa passes the handshake, and its handlers get a message and a status", async () => {
  const { body, post, waitForDeliveries } = await connectBot();
  expect(body.status).toBe("active");

  const contacts = contactsOf(ANA);
  await post(messagesBody({ contacts, messages: [messageFrom(ANA, "wamid.in", 'Grüße 👋 a/b "c"')] }));
  await post(messagesBody({ contacts, statuses: [statusOf(ANA, "wamid.out", "delivered")] }));

  await expectPrinted(`message wamid.in ${ANA} Grüße 👋 a/b "c"`, `status wamid.out ${ANA} delivered`);
  await waitForDeliveries("status=succeeded", 2);
});

test("pywa, which reads only the first item of a POST, gets each item with its own person", async () => {
  const { post } = await connectBot();
  const contacts = contactsOf(ANA, BEN);
  const messages = [messageFrom(ANA, "wamid.1"), messageFrom(BEN, "wamid.2", "¿Qué tal? 🙂")];
  const statuses = [statusOf(ANA, "wamid.3", "sent"), statusOf(BEN, "wamid.4", "read")];
  await post(together(messagesBody({ contacts, messages }), messagesBody({ contacts, statuses })));

  await expectPrinted(
    `message wamid.1 ${ANA} Hello`,
    `message wamid.2 ${BEN} ¿Qué tal? 🙂`,
    `status wamid.3 ${ANA} sent`,
    `status wamid.4 ${BEN} read`,
  );
});

test.each([
  ["message.inbound", /^message wamid\.SAMPLE\S+ 12025550142 Is my order on its way\?$/m],
  ["message.status", /^status wamid\.SAMPLE\S+ 12025550142 delivered$/m],
])("a test send of %s reaches its handler", async (event_type, line) => {
  const { api, path } = await connectBot();
  await api("POST", `${path}/test`, { event_type });
  await expect.poll(() => bot.printed).toMatch(line);
});

test("pywa refuses a delivery that is signed with another secret, and takes its retry with the right one", async () => {
  const { api, path, post, deliveryThat } = await connectBot({ secret: "another-secret-than-the-bot's" });
  await post(messagesBody({ contacts: contactsOf(ANA), messages: [messageFrom(ANA, "wamid.refused")] }));

  const { id, attempts } = await deliveryThat({ attempt_count: 1 });
  expect(attempts).toMatchObject([{ http_status: 403 }]);
  expect(bot.printed).not.toContain("wamid.refused");

  await api("POST", `${path}/rotate-secret`, { secret: SECRET });
  await api("POST", `/v1/webhook-deliveries/${id}/retry`);
  await expectPrinted(`message wamid.refused ${ANA} Hello`);
});

test("pywa refuses the handshake with another verify token", async () => {
  const { api, path, status } = await connectBot({ verify_token: "another" });
  expect(status).toBe(422);
  expect((await api("GET", path)).body).toMatchObject({
    status: "pending_verification",
    last_verification: { http_status: 403 },
  });
});
