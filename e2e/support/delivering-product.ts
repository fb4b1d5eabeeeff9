import { expect, onTestFinished } from "vitest";
import { posternResult } from "./command";
import { textMessage } from "./meta-bodies";
import { startProduct, type ProductOptions } from "./product";
import { startReceiver } from "./receiver";

/** The built product with a source and an endpoint, until the running test ends. */
export async function startDeliveringProduct(options: ProductOptions) {
  const [product, receiver] = await Promise.all([startProduct(options), startReceiver()]);
  onTestFinished(() => product.stop().then(receiver.stop));
  const source = await product.addSource();
  await product.api("POST", "/v1/webhooks", { url: receiver.url, event_types: ["message.inbound"] });
  let posted = 0;
  return {
    ...product,
    /** Posts messages at once, as Meta would, and waits until the receiver has them all. */
    async passMessages(count: number) {
      const posts = Array.from({ length: count }, () => product.ingest(source, textMessage()));
      expect(new Set(await Promise.all(posts))).toEqual(new Set([200]));
      posted += count;
      await expect.poll(() => new Set(receiver.arrivals.map(({ json }) => json.id)).size).toBe(posted);
    },
    async askDoctor(check: string) {
      const { json } = await posternResult(["doctor", "--json"], { env: product.env });
      return json.checks.find(({ name }) => name === check);
    },
  };
}
