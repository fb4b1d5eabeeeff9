import { posternResult } from "@/e2e/support/command";
import { sendAtRate } from "../load";
import { median, milliseconds, percentile, report } from "../report";
import type { Postern } from "../subjects";

const PER_SECOND = 500;

/** Meta goes on posting while `postern rotate-key` runs. Any answer but 200 fails the scenario. */
export async function changeKeyUnderLoad(postern: Postern): Promise<void> {
  const { product, sink, traffic } = postern;
  const times: number[] = [];
  let isChanging = true;
  const change = async (): Promise<void> => {
    const { exitCode, stderr } = await posternResult(["rotate-key"], { env: product.env });
    isChanging = false;
    if (exitCode !== 0) throw new Error(stderr);
  };
  const post = async (): Promise<void> => {
    while (isChanging) times.push(...(await sendAtRate(postern, PER_SECOND, PER_SECOND)).acknowledgedAfterMs);
  };
  const [stored, arrived] = [traffic.count, sink.arrived];
  const [took] = await Promise.all([milliseconds(change), post()]);
  await sink.until(arrived + times.length);
  await postern.settle();

  report(`A change of key with ${stored.toLocaleString("en")} events stored`, took / 1000, "s");
  report("Meanwhile, at 500 a second: median acknowledgement", median(times), "ms", { must: 250, aim: 10 });
  report("The same: 99th percentile", percentile(times, 0.99), "ms", { must: 1000, aim: 100 });
}
