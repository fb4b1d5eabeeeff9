import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createSink, type SinkOptions } from "@/cli/sink/create-sink";
import { StartupError } from "@/lib/base/errors";
import { listen } from "@/lib/base/process/listen";
import type { CreateEndpointInput } from "@/lib/delivery/endpoints/schemas";
import type { CreateAutomationInput } from "@/lib/inbox/automations/schemas";
import type { ImportResult } from "@/lib/ingest/connections/schemas";
import type { Source } from "@/lib/ingest/sources/schemas";
import { SAMPLE_WABA_ID } from "@/lib/whatsapp/sample-values";
import type { MadeUpMeta } from "./made-up-meta";
import { createAlertPrinter, createOwnServer, flakyAnswer } from "./receivers";

const VERIFY_TOKEN = "demo";

const CHAT_LINE = `export default ({ wa_id, data }) => {
  const name = data.contacts?.[0]?.profile?.name ?? wa_id;
  return { body: { text: name + ": " + data.message.text.body } };
};
`;

const OPENING_HOURS_RULE: CreateAutomationInput = {
  name: "Answer questions about opening hours",
  event_types: ["message.inbound"],
  filter: { "data.message.text.body": { $regex: "when .*open", $options: "i" } },
  actions: [
    { type: "mark_read" },
    {
      type: "reply",
      message: { type: "text", text: { body: "We are open from nine to five, Monday to Friday." } },
    },
  ],
};

async function urlOf(receiver: Server, path: string): Promise<string> {
  await listen(receiver, { host: "127.0.0.1", port: 0 });
  return `http://127.0.0.1:${(receiver.address() as AddressInfo).port}${path}`;
}

/** Adds a source, a number in each mode, five endpoints and an automation through the public API, and runs their receivers. */
export async function setUpDemo(baseUrl: string, apiKey: string, { graph, app }: MadeUpMeta): Promise<void> {
  async function call<Answer>(method: string, path: string, body: object): Promise<Answer> {
    const response = await fetch(baseUrl + path, {
      method,
      headers: { Authorization: `Bearer ${apiKey}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new StartupError(`The demo could not be set up: ${await response.text()}`);
    return (await response.json()) as Answer;
  }

  async function addEndpoint(
    path: string,
    settings: Partial<CreateEndpointInput>,
    answerTo: SinkOptions["answerTo"],
  ): Promise<void> {
    const secrets: string[] = [];
    const url = await urlOf(createSink({ secrets, answerTo }), path);
    secrets.push((await call<{ secret: string }>("POST", "/v1/webhooks", { url, ...settings })).secret);
  }

  const alertsUrl = await urlOf(createAlertPrinter(), "/alerts");
  await call("POST", "/v1/alert-channels", { type: "webhook", name: "The demo's terminal", url: alertsUrl });

  const started = Date.now();
  await addEndpoint("/healthy", { description: "A healthy receiver" }, () => 200);
  await addEndpoint("/flaky", { description: "A flaky receiver" }, ({ seq }) =>
    flakyAnswer(Number(seq), Date.now() - started),
  );
  await addEndpoint(
    "/failures",
    { description: "Failed sends only", filter: { "data.status.status": "failed" } },
    () => 200,
  );
  await addEndpoint(
    "/chat",
    { description: "A team chat", filter: { "data.message.type": "text" }, transform: CHAT_LINE },
    () => 200,
  );
  // A failure now and then leaves a conversation waiting behind its retry.
  await addEndpoint(
    "/bot",
    { description: "A bot that needs order", event_types: ["message.*"], ordering: "conversation" },
    () => (Math.random() < 0.05 ? 500 : 200),
  );

  const source = await call<Source>("POST", "/v1/sources", {
    name: "Made-up shop",
    app_id: app.id,
    app_secret: app.secret,
    access_token: app.accessToken,
  });
  await graph.setAppCallback(app, source.ingest_url, source.verify_token);
  const account = { source_id: source.id, waba_id: SAMPLE_WABA_ID };
  const {
    connections: [direct, forward],
  } = await call<ImportResult>("POST", "/v1/connections/import", account);
  await call("PATCH", `/v1/connections/${forward?.id}`, {
    mode: "forward",
    destination_url: await urlOf(createOwnServer(VERIFY_TOKEN), "/bookings"),
  });
  await call("PATCH", `/v1/connections/${direct?.id}`, {
    mode: "direct",
    destination_url: await urlOf(createOwnServer(VERIFY_TOKEN), "/clinic"),
    verify_token: VERIFY_TOKEN,
  });
  await call("POST", "/v1/automations", OPENING_HOURS_RULE);
}
