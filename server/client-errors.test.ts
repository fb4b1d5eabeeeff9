import { once } from "node:events";
import { createServer, maxHeaderSize, type ServerOptions } from "node:http";
import { connect, type AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { sharedHarness } from "@/e2e/support/pipeline";
import { answerClientError } from "./client-errors";

const harness = sharedHarness();

async function listen(options: ServerOptions = {}): Promise<number> {
  const server = createServer(options, (_, response) => response.end());
  server.on("clientError", (error, socket) => answerClientError(harness.services, error, socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

test("a URL that is too long is refused in the API's own form, with the limit", async () => {
  const response = await fetch(`http://127.0.0.1:${await listen()}/v1/events?q=${"a".repeat(maxHeaderSize)}`);
  expect(response.status).toBe(431);
  expect((await response.json()).error).toEqual({
    code: "payload_too_large",
    message: expect.stringContaining("URL and headers"),
    details: { max_bytes: maxHeaderSize },
    request_id: response.headers.get("x-request-id"),
  });
});

test("a client that is still sending such a URL gets the answer, and no reset", async () => {
  const socket = connect({ port: await listen(), host: "127.0.0.1", allowHalfOpen: true });
  let answer = "";
  socket.on("data", (chunk) => (answer += chunk));
  socket.end(`GET /?q=${"a".repeat(1_000_000)} HTTP/1.1\r\n\r\n`);
  expect(await once(socket, "close")).toEqual([false]);
  expect(answer).toMatch(/^HTTP\/1.1 431 [^]*payload_too_large/);
});

test("what is not HTTP gets a 400, as from Node", async () => {
  const socket = connect(await listen(), "127.0.0.1");
  socket.write("hello\r\n\r\n");
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400 /);
});

test("a request that does not come in time gets a 408, as from Node", async () => {
  const port = await listen({ headersTimeout: 50, connectionsCheckingInterval: 10 });
  expect(await text(connect(port, "127.0.0.1"))).toMatch(/^HTTP\/1.1 408 /);
});
