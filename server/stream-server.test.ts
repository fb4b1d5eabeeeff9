import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { manyMessages, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { countTo, openStream } from "@/e2e/support/stream-reader";
import { DAY, MINUTE } from "@/lib/base/clock";
import { purge } from "@/lib/data/retention/purge";
import { StreamServer } from "./stream-server";

const harness = sharedHarness();
const MIB = 1024 * 1024;

async function arrange() {
  const pipeline = await openPipeline(harness);
  const streams = new StreamServer(harness.services);
  const server = createServer().on("upgrade", (request, socket, head) =>
    streams.tryUpgrade(request, socket, head),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => streams.close().then(() => void server.close()));
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}/v1/stream`;
  const open = (query = "", key = pipeline.key) =>
    openStream(`${url}?${query}`, { authorization: `Bearer ${key}` });

  /** A reader that has stopped with 64 MiB still to come, and the server's end of it. */
  async function stalled() {
    const reader = await open("since=0");
    reader.socket.pause();
    await pipeline.post(manyMessages(256, { text: "x".repeat(1000) }));
    const [served] = streams.sockets.clients;
    await expect.poll(() => served!.bufferedAmount).toBeGreaterThan(0);
    return { ...reader, served: served! };
  }
  return { ...pipeline, streams, open, stalled };
}

test("sends what follows since and then live events, as the API shows them", async () => {
  const { post, events, open } = await arrange();
  await post(manyMessages(3));
  const [resumed, live] = [await open("since=1"), await open("include_raw=false")];
  await (await openPipeline(harness)).post(manyMessages(9));
  await post(textMessage());

  await expect.poll(() => resumed.events).toEqual((await events()).slice(1));
  await expect.poll(live.seqs).toEqual([4]);
  expect(live.events[0]).not.toHaveProperty("raw");
});

test("refuses before the upgrade, naming the seq to use", async () => {
  const { api, post, open } = await arrange();
  await post(manyMessages(2));
  harness.clock.advance(91 * DAY);
  await post(textMessage());

  await expect(open("since=1")).rejects.toMatchObject({
    status: 404,
    error: { details: { reason: "payload_expired", since: 2 } },
  });
  await expect(open("since=4")).rejects.toMatchObject({ status: 422, error: { details: { since: 3 } } });
  await expect(open("since=soon")).rejects.toMatchObject({ status: 422 });
  await expect(open("", "not-a-key")).rejects.toMatchObject({ status: 401 });
  expect((await api("GET", "/v1/stream?since=1")).body.error.details.since).toBe(2);
  expect(await api("GET", "/v1/stream")).toMatchObject({
    status: 426,
    body: { error: { code: "upgrade_required" } },
  });
});

test("a reader that stops holds one batch, delays nobody, and later gets everything", async () => {
  const { open, post, stalled } = await arrange();
  const slow = await stalled();
  await post(textMessage());
  await expect.poll((await open("since=0&include_raw=false")).seqs).toEqual(countTo(257));
  expect(slow.served.bufferedAmount).toBeLessThan(1.1 * MIB);

  let peak = 0;
  slow.socket.removeAllListeners("message").on("message", (data) => {
    peak = Math.max(peak, slow.served.bufferedAmount);
    slow.events.push({ seq: Number(/"seq":(\d+)/.exec((data as Buffer).toString("utf8", 0, 300))![1]) });
  });
  slow.socket.resume();
  await expect.poll(slow.seqs).toEqual(countTo(257));
  expect(peak).toBeLessThan(1.1 * MIB);
});

test("closes rather than skip events that were purged before they were read", async () => {
  const { stalled } = await arrange();
  const slow = await stalled();
  harness.clock.advance(121 * DAY);
  await purge(harness.services);
  slow.socket.resume();

  expect(await slow.closed).toBe(4410);
  expect(slow.seqs()).toEqual(countTo(slow.events.length));
});

test("pings, and closes when the key is revoked or Postern stops", async () => {
  const { id, addKey, open, streams } = await arrange();
  const [revoked, other] = [await open("", await addKey("read")), await open()];
  harness.clock.advance(MINUTE);
  await once(other.socket, "ping");

  await harness.services.db.apiKey.updateMany({
    where: { workspaceId: id, scope: "read" },
    data: { revokedAt: harness.clock.now() },
  });
  expect(await revoked.closed).toBe(4401);
  await streams.close();
  expect(await other.closed).toBe(1001);
});
