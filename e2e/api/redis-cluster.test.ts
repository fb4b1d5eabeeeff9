import { expect, onTestFinished, test } from "vitest";
import { makeCertificates } from "@/e2e/support/certificates";
import { temporaryFolder } from "@/e2e/support/command";
import { startDeliveringProduct } from "@/e2e/support/delivering-product";
import { startRedisCluster } from "@/e2e/support/redis";

test("Postern delivers on a cluster with TLS and a password, also after the node in REDIS_URL has failed", async () => {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const tls = makeCertificates(folder.path);
  const { primaries, spare, stop } = await startRedisCluster({
    tls,
    config: { requirepass: "hunter2", masterauth: "hunter2" },
  });
  onTestFinished(stop);
  const slot = await spare.call("CLUSTER", "KEYSLOT", "{bull}");
  const holder = primaries[Math.floor(slot / 5461)];
  await spare.call("CLUSTER", "REPLICATE", await holder.call("CLUSTER", "MYID"));

  const product = await startDeliveringProduct({ env: { REDIS_URL: `${holder.url}?sslrootcert=${tls.ca}` } });
  await product.passMessages(5);
  expect(await product.askDoctor("queue")).toMatchObject({
    status: "ok",
    message: expect.stringContaining("a Redis cluster"),
  });
  expect(await holder.call("EXISTS", "{bull}:endpoints:meta")).toBe(1);

  await holder.stop();
  await spare.call("CLUSTER", "FAILOVER", "TAKEOVER");
  await product.passMessages(5);
});
