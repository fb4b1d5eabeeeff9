import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import ipaddr from "ipaddr.js";
import { expect, onTestFinished, test } from "vitest";
import { Outbound } from "./outbound";

// In a thread of its own, so that it runs while this one does not. It says when it has answered.
const RECEIVER = `
  const { parentPort, workerData: answered } = require("node:worker_threads");
  const server = require("node:http").createServer((request, response) => {
    parentPort.once("message", () => response.end(() => (Atomics.store(answered, 0, 1), Atomics.notify(answered, 0))));
    parentPort.postMessage("asked");
  });
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));`;

const newFlag = () => new Int32Array(new SharedArrayBuffer(4));
const block = (milliseconds) => Atomics.wait(newFlag(), 0, 0, milliseconds);

async function postToSilentReceiver(timeoutMs) {
  const answered = newFlag();
  const receiver = new Worker(RECEIVER, { eval: true, workerData: answered });
  const outbound = new Outbound([ipaddr.parseCIDR("127.0.0.1/32")], async () => []);
  onTestFinished(async () => void (await Promise.all([outbound.close(), receiver.terminate()])));
  const url = new URL(`http://127.0.0.1:${(await once(receiver, "message"))[0]}/`);
  const outcome = outbound.post({ url, headers: {}, body: [Buffer.from("{}")], timeoutMs }).catch(String);
  return { outcome, receiver, answered };
}

test("a process that is starved in many short stalls does not blame the receiver", async () => {
  const { outcome } = await postToSilentReceiver(2500);
  for (let stall = 0; stall < 3; stall++) {
    block(900);
    // A whole turn of the event loop, with its timers.
    await nextTurn();
    await nextTurn();
  }
  expect(await outcome).toContain("Postern stood still");
});

// Last, since its standstill would also excuse a request made just after it.
test("an answer that waits to be read when the deadline is noticed still counts", async () => {
  const { outcome, receiver, answered } = await postToSilentReceiver(2000);
  await once(receiver, "message");
  // Timers are next after this, and only then the sockets.
  await nextTurn();
  receiver.postMessage("answer");
  Atomics.wait(answered, 0, 0);
  block(2000);
  expect(await outcome).toMatchObject({ httpStatus: 200, error: null });
});
