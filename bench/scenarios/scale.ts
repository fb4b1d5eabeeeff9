import { sendFlatOut } from "../load";
import { peakMemory } from "../memory";
import { milliseconds, report } from "../report";
import { compareRates } from "../rounds";
import { measureRate, startPostern, using, type Postern } from "../subjects";
import { compareConsoleQueries } from "./console-queries";
import { changeKeyUnderLoad } from "./key-change";

const FEW = 100_000;
const MANY = 1_000_000;
const BACKLOG = 500_000;
const REPLAY = 10_000;

async function seconds(work: () => Promise<unknown>): Promise<number> {
  return (await milliseconds(work)) / 1000;
}

async function buildAndDrainBacklog(postern: Postern): Promise<void> {
  const { product, sink, endpointPath } = postern;
  let drainSeconds = NaN;
  const memory = await peakMemory(product, async () => {
    await product.api("PATCH", endpointPath, { status: "disabled" });
    await sendFlatOut(postern, BACKLOG);
    await postern.settle();
    const drained = sink.until(sink.arrived + BACKLOG);
    await product.api("PATCH", endpointPath, { status: "active" });
    drainSeconds = await seconds(() => drained);
  });
  report("Memory while a backlog of 500,000 builds and drains", memory, "MB", { must: 650, aim: 400 });
  report("Draining it", drainSeconds, "s");
}

async function diskPerEvent({ query, traffic }: Postern): Promise<void> {
  const tables = await query<{ name: string; bytes: string }>(`
    SELECT relname AS name, pg_total_relation_size(relid) AS bytes FROM pg_stat_user_tables ORDER BY 2 DESC`);
  const perEvent = tables.map(({ name, bytes }) => ({
    name,
    kilobytes: Number(bytes) / traffic.count / 1000,
  }));
  for (const { name, kilobytes } of perEvent) if (kilobytes >= 0.01) report(`  ${name}`, kilobytes, "KB");
  const total = perEvent.reduce((sum, { kilobytes }) => sum + kilobytes, 0);
  report("Disk per event, all tables and indexes", total, "KB", { must: 2, aim: 1.2 });
}

async function replay({ product, sink, endpointPath }: Postern): Promise<void> {
  const replayed = sink.until(sink.arrived + REPLAY);
  const queueing = await seconds(() =>
    product.api("POST", `${endpointPath}/replay`, { from_seq: MANY / 2, event_types: ["message.*"] }),
  );
  report("A replay of 10,000 events: queued in", queueing, "s");
  report("The same: delivered in", queueing + (await seconds(() => replayed)), "s");
}

export function scale(): Promise<void> {
  return using(startPostern(), async (large) => {
    await buildAndDrainBacklog(large);
    await measureRate(large, MANY - large.traffic.count);
    await diskPerEvent(large);
    await replay(large);
    await changeKeyUnderLoad(large);
    await using(startPostern(), async (small) => {
      await measureRate(small, FEW - small.traffic.count);
      await compareConsoleQueries(small, large);
      const { first, second, shares } = await compareRates(small, large, { rounds: 4, events: 15_000 });
      report("With 100,000 events stored", first, "events/s");
      report("With 1,000,000 events stored", second, "events/s");
      report("Rate with 1,000,000 stored, against 100,000", shares, "", { must: 0.8, aim: 0.95 });
    });
  });
}
