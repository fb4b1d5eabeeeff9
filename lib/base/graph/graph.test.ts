import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { createServer } from "node:http";
import type { Socket } from "node:net";
import { text as readText } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { TEMPLATES } from "@/cli/demo/templates";
import { startGraphStandIn } from "@/e2e/support/graph-stand-in";
import { startReceiver } from "@/e2e/support/receiver";
import { trustingAgent } from "@/lib/base/http/connectors";
import { graphFailureOf } from "./failures";
import { Graph } from "./graph";

const agent = trustingAgent();
const HELLO = { messaging_product: "whatsapp", to: "12025550142", text: { body: "Hello" } };
const anything = z.unknown();
const failureOf = (call: Promise<unknown>) => call.then(() => undefined, graphFailureOf);

async function open(timeoutMs = 20_000) {
  const meta = await startGraphStandIn();
  onTestFinished(meta.stop);
  const account = meta.addAccount();
  const app = meta.addApp();
  const graph = new Graph(agent, { url: meta.url, timeoutMs }, app.accessToken, app.secret);
  return { app, meta, account, number: meta.addNumber(account), graph };
}

test.each([
  [190, 401, "token_expired"],
  [0, 400, "token_expired"],
  [200, 403, "permission_missing"],
  [299, 403, "permission_missing"],
  [1, 400, "passing_fault"],
  [130429, 400, "rate_limited"],
  [131016, 500, "passing_fault"],
  [131047, 429, "refused"],
])("code %i under HTTP %i is a refusal, named by its code", async (code, status, reason) => {
  const { meta, number, graph } = await open();
  meta.fail(`GET /${number.id}`, { code, status });
  expect(await failureOf(graph.get([number.id], anything))).toMatchObject({
    reason,
    outcome: "refused",
    meta_code: code,
  });
});

test("a request that may have been carried out is told from one that never left, and is not repeated", async () => {
  const { meta, number, graph } = await open();
  const send = () => failureOf(graph.post([number.id, "messages"], anything, HELLO));
  meta.fail(`POST /${number.id}/messages`, "drop");
  expect(await send()).toMatchObject({ reason: "no_answer", outcome: "unknown" });
  expect(meta.sent).toHaveLength(1);
  await meta.stop();
  await expect.poll(send).toMatchObject({ reason: "unreachable", outcome: "not_sent" });
});

test("a failed TLS handshake sent nothing", async () => {
  const { meta } = await open();
  const graph = new Graph(
    agent,
    { url: meta.url.replace("http:", "https:"), timeoutMs: 20_000 },
    "token",
    "secret",
  );
  expect(await failureOf(graph.post(["1"], anything))).toMatchObject({ outcome: "not_sent" });
});

test.each(["EPROTO", "ERR_SSL_WRONG_VERSION_NUMBER"])(
  "%s after the request leaves its outcome unknown",
  async (code) => {
    const { meta, number, graph } = await open();
    let socket: Socket;
    const noteSocket = (message: any) => void (socket = message.socket);
    subscribe("undici:client:sendHeaders", noteSocket);
    onTestFinished(() => void unsubscribe("undici:client:sendHeaders", noteSocket));
    meta.onSend = () => void socket.destroy(Object.assign(new Error(code), { code }));
    const sending = graph.post([number.id, "messages"], anything, HELLO);
    expect(await failureOf(sending)).toMatchObject({ outcome: "unknown" });
    expect(meta.sent).toHaveLength(1);
  },
);

test("a call that hangs ends at the time-out", async () => {
  const { meta, number, graph } = await open(100);
  meta.fail(`GET /${number.id}`, "hang");
  expect(await failureOf(graph.get([number.id], anything))).toMatchObject({ reason: "no_answer" });
});

test("a proxy's page is not taken for Meta's refusal", async () => {
  const proxy = await startReceiver();
  onTestFinished(() => proxy.stop());
  proxy.onEvent = { status: 504, body: "<h1>Gateway Timeout</h1>" };
  const graph = new Graph(agent, { url: proxy.url, timeoutMs: 20_000 }, "token", "secret");
  expect(await failureOf(graph.post(["1"], anything))).toMatchObject({
    outcome: "unknown",
    http_status: 504,
  });
});

test("a list is read to its last page, and an id cannot lead to another path", async () => {
  const { meta, account, graph } = await open();
  account.templates = Array.from({ length: 250 }, (_, id) => ({ ...TEMPLATES[0], name: `t${id}` }));
  expect(await graph.list([account.id, "message_templates"], anything)).toEqual(account.templates);
  expect(await failureOf(graph.get([`${account.id}/phone_numbers`], anything))).toMatchObject({
    reason: "unknown_object",
  });
  expect(meta.calls).toHaveLength(4);
});

test("the token is not sent to a file's address on another plain-HTTP host", async () => {
  const [{ graph }, other] = [await open(), await startReceiver()];
  onTestFinished(() => other.stop());
  await expect(graph.download(other.url)).rejects.toThrow("the token was not sent");
  expect(other.pings).toEqual([]);
});

test("a call proves that it knows the app's secret", async () => {
  const { meta, app, number, graph } = await open();
  expect(await failureOf(graph.get([number.id], anything))).toBeUndefined();
  const other = new Graph(
    agent,
    { url: meta.url, timeoutMs: 20_000 },
    app.accessToken,
    "another app's secret",
  );
  expect(await failureOf(other.get([number.id], anything))).toMatchObject({
    meta_message: expect.stringContaining("appsecret_proof"),
  });
});

test("a file's redirect is followed within Meta's hosts, a few times, and never beyond them", async () => {
  const other = await startReceiver();
  onTestFinished(() => other.stop());
  const targets = { "/moved": "/file", "/loop": "/loop", "/away": other.url };
  const server = createServer(({ url }, response) =>
    url === "/file" ? response.end("The file") : response.writeHead(302, { location: targets[url] }).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  const graph = new Graph(agent, { url, timeoutMs: 20_000 }, "token", "secret");

  expect(await readText((await graph.download(`${url}/moved`)).body)).toBe("The file");
  expect(await failureOf(graph.download(`${url}/loop`))).toMatchObject({ http_status: 302 });
  await expect(graph.download(`${url}/away`)).rejects.toThrow("the token was not sent");
  expect(other.pings).toEqual([]);
});
