import { startProduct } from "@/e2e/support/product";
import { startRedis } from "@/e2e/support/redis";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { report } from "../report";
import { compareRates } from "../rounds";
import { measureRate, type Postern, startPostern, using } from "../subjects";

async function nextStart(postern: Postern): Promise<void> {
  const { databaseUrl, dataDir } = postern.product;
  const env = { POSTERN_SECRET_KEY: readFileSync(join(dataDir, "secret.key"), "utf8").trim() };
  await using(startProduct({ nextStart: true, databaseUrl, env }), async ({ url }) => {
    const plain = { ...postern, ingestUrl: url + new URL(postern.ingestUrl).pathname };
    await measureRate(plain, 3000);
    report("Ingest through plain next start", await measureRate(plain, 8000), "events/s");
  });
}

export function variants(): Promise<void> {
  return using(startPostern(), async (postern) => {
    await using(startRedis(), (redis) =>
      using(startPostern({ REDIS_URL: redis.url }), async (onRedis) => {
        const { first, second } = await compareRates(postern, onRedis, { rounds: 4, events: 10_000 });
        report("Queue on PostgreSQL", first, "events/s");
        report("Queue on Redis", second, "events/s");
      }),
    );
    await nextStart(postern);
  });
}
