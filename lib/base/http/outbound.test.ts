import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { Worker } from "node:worker_threads";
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
function serve(handle) {
  return postTo(
    createServer((request, response) => request.resume().on("end", () => handle(request, response))),
  );
}

async function postTo(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return postAt(server.address().port);
}

function postAt(port: number) {
  const outbound = new Outbound([ipaddr.parseCIDR("127.0.0.1/32")], async () => LOOPBACK);
  onTestFinished(() => outbound.close());
  const url = new URL(`http://127.0.0.1:${port}/`);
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

/** As `serve`, for a receiver that writes its own bytes once a request has begun. */
function serveBytes(onRequest) {
  return postTo(
    createTcpServer({ noDelay: true }, (socket) =>
      socket.on("error", () => {}).on("data", (bytes) => bytes.includes("POST /") && onRequest(socket)),
    ),
  );
}

const CONTINUE = "HTTP/1.1 100 Continue\r\n\r\n";
const ACCEPTED = `HTTP/1.1 202 Accepted\r\nContent-Length: ${CONTINUE.length}\r\n\r\n`;

test.each([
  ["with the answer", [CONTINUE + ACCEPTED + CONTINUE]],
  ["before the answer", [CONTINUE, ACCEPTED, CONTINUE]],
  [
    "among other interim answers",
    [`HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n${CONTINUE}`, CONTINUE + ACCEPTED + CONTINUE],
  ],
  ["a byte at a time", [...(CONTINUE + ACCEPTED + CONTINUE)]],
])("an unasked 100 Continue %s is passed over, but not in a body", async (_, pieces) => {
  const sockets = [];
  const post = await serveBytes(async (socket) => {
    sockets.push(socket);
    for (const piece of pieces) {
      socket.write(piece);
      await new Promise(setImmediate);
    }
  });
  for (const answer of [await post(), await post()])
    expect(showAnswer(answer)).toMatchObject({ http_status: 202, body_excerpt: CONTINUE });
  expect([sockets.length, new Set(sockets).size]).toEqual([2, 1]);
});

test("a receiver that says 100 Continue and then hangs up has had the request, and is not sent it again", async () => {
  let requests = 0;
  const post = await serveBytes((socket) =>
    ++requests === 1 ? socket.write(ACCEPTED + CONTINUE) : socket.end(CONTINUE),
  );
  await post();
  expect([(await post()).error, requests]).toEqual(["connection_reset", 2]);
});

test.each([
  ["an interim answer without end", `HTTP/1.1 100 Continue\r\nX: ${"x".repeat(20_000)}`],
  ["a few bytes that are not HTTP", "no\n"],
])("%s is not waited on", async (_, bytes) => {
  const post = await serveBytes((socket) => socket.write(bytes));
  expect((await post()).error).toBe("invalid_response");
});

// In a thread of its own, so that it can hang up between two of Postern's writes.
const REFUSER = `
  const { parentPort, workerData } = require("node:worker_threads");
  const server = require("node:net").createServer((socket) =>
    socket.once("data", () => (socket.write(workerData), socket.destroy())),
  );
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));`;
const TOO_LARGE = "HTTP/1.1 413 Too Large\r\nContent-Length: 7\r\n\r\nToo big";

test.each([
  ["a 413", TOO_LARGE, { http_status: 413, body_excerpt: "Too big" }],
  ["no answer", "", { error: "connection_reset" }],
])("a receiver that cuts off a large body with %s is shown so", async (_, workerData, shown) => {
  const receiver = new Worker(REFUSER, { eval: true, workerData });
  onTestFinished(async () => void (await receiver.terminate()));
  const post = postAt((await once(receiver, "message"))[0]);
  const [whole, inParts] = [[Buffer.alloc(8_000_000)], Array(100).fill(Buffer.alloc(80_000))];
  for (let round = 0; round < 40; round++)
    expect(showAnswer(await post(round % 2 ? whole : inParts))).toMatchObject(shown);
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
