import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { createHttpServer } from "./http-server";

async function start(handle) {
  const { server, drain } = createHttpServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return { server, drain, port, url: `http://127.0.0.1:${port}` };
}

test("a client cannot choose the address that rate limits see", async () => {
  const { url, drain } = await start((request, response) => response.end(request.headers["x-postern-peer"]));
  const response = await fetch(url, { headers: { "X-Postern-Peer": "203.0.113.7" } });
  expect(await response.text()).toBe("127.0.0.1");
  await drain();
});

test("a stop drops unused connections and answers the request in flight", async () => {
  const { server, url, port, drain } = await start(() => {});
  const unused = connect(port, "127.0.0.1").resume();
  await once(server, "connection");
  const inFlight = fetch(url);
  const [, response] = await once(server, "request");

  const drained = drain();
  await once(unused, "close");
  response.end("stored");
  expect(await (await inFlight).text()).toBe("stored");
  await drained;
  await expect(fetch(url)).rejects.toThrow();
});
