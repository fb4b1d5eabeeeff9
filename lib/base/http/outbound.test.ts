import { once } from "node:events";
import { createServer } from "node:http";
import { brotliCompressSync, gzipSync } from "node:zlib";
import ipaddr from "ipaddr.js";
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "@/e2e/support/receiver";
import { Outbound } from "./outbound";
import { showAnswer } from "./show-answer";

const LOOPBACK = [{ address: "127.0.0.1", family: 4 }];

test("connections to one name share the look-up in flight, and its outcome is not kept", async () => {
  const receiver = await startReceiver();
  const asked = [];
  let giveUp;
  const hanging = new Promise<never>((_, reject) => (giveUp = reject));
  const outbound = new Outbound([ipaddr.parseCIDR("127.0.0.1/32")], async (name) =>
    asked.push(name) === 1 ? hanging : LOOPBACK,
  );
  onTestFinished(() => outbound.close().then(receiver.stop));
  const post = (name) =>
    outbound.post({
      url: new URL(`http://${name}:${receiver.port}/`),
      headers: {},
      body: [Buffer.from("{}")],
      timeoutMs: 30_000,
    });

  const stuck = Array.from({ length: 20 }, () => post("slow.test"));
  expect(await post("well.test")).toMatchObject({ httpStatus: 200 });
  expect(asked).toEqual(["slow.test", "well.test"]);

  giveUp(Object.assign(new Error("No answer"), { code: "EAI_AGAIN" }));
  expect((await Promise.all(stuck)).map(({ error }) => error)).toEqual(Array(20).fill("dns"));
  expect(await post("slow.test")).toMatchObject({ httpStatus: 200 });
});

/** Gives a function that posts to a server which answers with `handle`. */
async function serve(handle) {
  const server = createServer((request, response) =>
    request.resume().on("end", () => handle(request, response)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const outbound = new Outbound([ipaddr.parseCIDR("127.0.0.1/32")], async () => LOOPBACK);
  onTestFinished(() => outbound.close().then(() => void server.close()));
  const url = new URL(`http://127.0.0.1:${(server.address() as any).port}/`);
  return async (body = [Buffer.from("{}")]) => {
    const answer = await outbound.post({ url, headers: {}, body, timeoutMs: 30_000 });
    // The connection is free again one turn after its answer.
    await new Promise(setImmediate);
    return answer;
  };
}

test.each([
  ["closed", "destroy", [Buffer.from("{}")]],
  ["reset", "resetAndDestroy", [Buffer.alloc(70_000), Buffer.alloc(1)]],
])(
  "a request on a kept connection that the receiver has %s goes again on a new one",
  async (_, how, body) => {
    const used = new Set();
    let dropped = 0;
    const post = await serve(({ socket }, response) => {
      if (!used.has(socket)) return void (used.add(socket), response.end());
      dropped++;
      socket[how]();
    });
    await Promise.all([post(), post()]);
    expect(await post(body)).toMatchObject({ httpStatus: 200, error: null });
    expect([dropped, used.size]).toEqual([1, 3]);
  },
);

test("a receiver that drops a new connection too is blamed, and is not asked a third time", async () => {
  let requests = 0;
  const post = await serve(({ socket }, response) => (++requests === 1 ? response.end() : socket.destroy()));
  await post();
  expect([(await post()).error, requests]).toEqual(["connection_reset", 3]);
  expect([(await post()).error, requests]).toEqual(["connection_reset", 4]);
});

const LONG_TEXT = Array.from({ length: 3000 }, (_, index) => index).join(" ");

test.each([
  ["gzip", { "content-encoding": "GZIP" }, gzipSync("Grüße"), "Grüße"],
  ["gzip that is cut off", { "content-encoding": "gzip" }, gzipSync(LONG_TEXT), LONG_TEXT.slice(0, 2048)],
  ["Brotli", { "content-encoding": "br" }, brotliCompressSync("Grüße"), "Grüße"],
  ["what only claims to be gzip", { "content-encoding": "gzip" }, Buffer.from("plain"), "plain"],
  [
    "ISO-8859-1",
    { "content-type": "text/plain; charset=ISO-8859-1" },
    Buffer.from("Grüße", "latin1"),
    "Grüße",
  ],
  ["Shift_JIS", { "content-type": 'text/html;Charset="Shift_JIS"' }, Buffer.from("93fa967b", "hex"), "日本"],
  ["an unknown charset", { "content-type": "text/plain; charset=klingon" }, Buffer.from("Grüße"), "Grüße"],
])("an answer in %s is shown as its text", async (_, headers, bytes, text) => {
  const post = await serve((__, response) => response.writeHead(500, headers).end(bytes));
  expect(showAnswer(await post()).body_excerpt).toBe(text);
});
