import { Readable } from "node:stream";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { messageItem, messagesBody, textMessage } from "../support/meta-bodies";
import { META_CASES } from "../support/meta-cases";
import { type Product, startProduct } from "../support/product";
import { startReceiver } from "../support/receiver";

const products: Record<string, Product> = {};

beforeAll(async () => {
  const whole = await startProduct();
  const plain = await startProduct({ nextStart: true, databaseUrl: whole.databaseUrl });
  Object.assign(products, { "the server's short cut": whole, "the route handler": plain });
  return async () => {
    await plain.stop();
    await whole.stop();
  };
});

async function addEndpoint({ api }: Product) {
  const receiver = await startReceiver();
  const { body } = await api("POST", "/v1/webhooks", {
    url: receiver.url,
    event_types: ["message.*", "template.*"],
  });
  onTestFinished(async () => {
    await api("DELETE", `/v1/webhooks/${body.id}`);
    await receiver.stop();
  });
  return { receiver, backlog: async () => (await api("GET", `/v1/webhooks/${body.id}`)).body.backlog.size };
}

describe.each(["the server's short cut", "the route handler"])("through %s", (way) => {
  test("health, handshake and every refusal", async () => {
    const { url, addSource, ingest } = products[way];
    const source = await addSource();
    const ingestUrl = `${url}/ingest/${source.id}`;
    for (const path of ["/healthz", "/readyz"]) expect((await fetch(url + path)).status).toBe(200);

    const handshake = `${ingestUrl}?hub.mode=subscribe&hub.challenge=42&hub.verify_token=`;
    expect(await (await fetch(handshake + source.verify_token)).text()).toBe("42");
    expect((await fetch(`${handshake}wrong`)).status).toBe(403);
    expect(await ingest({ ...source, secret: "wrong" }, textMessage())).toBe(401);
    expect(await ingest({ ...source, id: "src_unknown" }, textMessage())).toBe(404);
    expect(await ingest(source, "[".repeat(101) + "]".repeat(101))).toBe(400);

    const tooLarge = Buffer.alloc(4 * 1024 * 1024 + 1, " ");
    expect(await ingest(source, tooLarge)).toBe(413);
    const chunked = await fetch(ingestUrl, {
      method: "POST",
      body: Readable.from([tooLarge]),
      duplex: "half",
    });
    expect((await chunked.json()).error.code).toBe("payload_too_large");
  });

  test("a POST of 3 MB is stored and delivered", async () => {
    const product = products[way];
    const { receiver } = await addEndpoint(product);
    const body = textMessage({ text: "x".repeat(3_000_000) });
    expect(await product.ingest(await product.addSource(), body)).toBe(200);
    await expect.poll(() => receiver.arrivals.length).toBeGreaterThan(0);
    expect(receiver.arrivals[0].text.endsWith(`"raw":${body}}`)).toBe(true);
  });
});

test.each(META_CASES)("$name", async ({ posts, events, envelopeContains }) => {
  const product = products["the server's short cut"];
  const source = await product.addSource();
  const { receiver, backlog } = await addEndpoint(product);
  for (const body of posts) expect(await product.ingest(source, body)).toBe(200);

  await expect.poll(backlog).toBe(0);
  const arrivals = [...new Map(receiver.arrivals.map((one) => [one.json.seq, one])).values()];
  arrivals.sort((a, b) => a.json.seq - b.json.seq);
  expect(arrivals.map(({ json }) => json)).toMatchObject(events);
  if (envelopeContains) expect(arrivals[0].text.split(envelopeContains)).toHaveLength(3);
});

test("two web processes given overlapping duplicates store each fact once, with no gap in seq", async () => {
  const [one, other] = Object.values(products);
  const source = await one.addSource();
  const ids = Array.from({ length: 120 }, (_, index) => `wamid.overlap${index}`);
  const windows = ids.map((_, start) =>
    messagesBody({ messages: ids.slice(start, start + 4).map((id) => messageItem({ id })) }),
  );
  const statuses = await Promise.all(
    windows.flatMap((body) => [one, other].map(({ ingest }) => ingest(source, body))),
  );
  expect(new Set(statuses)).toEqual(new Set([200]));

  const events = [];
  for (let cursor = ""; cursor !== null;) {
    const { body } = await one.api("GET", `/v1/events?since=0&include_raw=false&limit=200&cursor=${cursor}`);
    events.push(...body.data);
    cursor = body.next_cursor;
  }
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  const stored = events.filter(({ dedupe_key }) => dedupe_key.startsWith("msg:wamid.overlap"));
  expect(stored.map(({ wamid }) => wamid).sort()).toEqual(ids.toSorted());
});
