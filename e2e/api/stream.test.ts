import { request } from "@playwright/test";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { signIn } from "@/e2e/console/support/sign-in";
import { administer } from "@/e2e/support/database";
import { manyMessages } from "@/e2e/support/meta-bodies";
import { type Product, startProduct } from "@/e2e/support/product";
import { countTo, openStream } from "@/e2e/support/stream-reader";

let first: Product;
let second: Product;

beforeAll(async () => {
  first = await startProduct({ role: "web" });
  second = await startProduct({ role: "web", databaseUrl: first.databaseUrl });
});
afterAll(async () => void (await second.stop(), await first.stop()));

function open(
  product: Product,
  query: string,
  headers: Record<string, string> = { authorization: `Bearer ${product.apiKey}` },
) {
  return openStream(`${product.url.replace("http", "ws")}/v1/stream?${query}`, headers);
}

test("a reader cut off at random while two processes ingest sees every seq once and in order", async () => {
  const source = await first.addSource();
  const stints = fc.sample(fc.record({ onFirst: fc.boolean(), events: fc.integer({ min: 1, max: 60 }) }), {
    seed: 7,
    numRuns: 25,
  });
  const seen: number[] = [];
  let stored = 0;
  let isReading = true;
  const senders = [first, second, first, second].map(async (product, index) => {
    while (isReading) {
      expect(await product.ingest(source, manyMessages(index + 1))).toBe(200);
      stored += index + 1;
    }
  });

  for (const { onFirst, events } of stints) {
    const reader = await open(onFirst ? first : second, `since=${seen.at(-1) ?? 0}`);
    await expect.poll(() => reader.events.length).toBeGreaterThanOrEqual(events);
    reader.socket.terminate();
    seen.push(...reader.seqs());
  }
  const last = await open(second, `since=${seen.at(-1)}`);
  isReading = false;
  await Promise.all(senders);
  await expect.poll(() => [...seen, ...last.seqs()]).toEqual(countTo(stored));
});

test("takes the console's login from its own origin, until the member is removed", async () => {
  const browser = await request.newContext({ baseURL: first.url });
  await signIn(browser, first.admin);
  const cookie = (await browser.storageState()).cookies
    .map(({ name, value }) => `${name}=${value}`)
    .join("; ");
  await browser.dispose();
  await expect(open(first, "", { cookie, origin: "https://elsewhere.test" })).rejects.toMatchObject({
    status: 403,
  });
  const reader = await open(first, "since=0", { cookie, origin: first.url });
  await first.ingest(await first.addSource(), manyMessages(1));
  await expect.poll(() => reader.seqs()[0]).toBe(1);

  await administer("DELETE FROM memberships", first.databaseUrl);
  expect(await reader.closed).toBe(4401);
});

test("says that it is going away when Postern stops", async () => {
  const reader = await open(second, "");
  expect(await second.stop()).toBe(0);
  expect(await reader.closed).toBe(1001);
});
