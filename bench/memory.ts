import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Product } from "@/e2e/support/product";
import { repeat } from "@/lib/base/repeat";

export const MEMORY_GOAL = { must: 900, aim: 500 };
const SAMPLE_EVERY_MS = 200;

/** The most that the web and worker processes together held resident during `work`, in MB. */
export async function peakMemory(product: Product, work: () => Promise<unknown>): Promise<number> {
  const pids = [product.pidOf("web"), product.pidOf("worker")].join();
  let peakKiB = 0;
  const sample = async (): Promise<void> => {
    const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", pids]);
    const sizes = stdout.trim().split(/\s+/).map(Number);
    // A process that died would make the figure look good.
    peakKiB = Math.max(peakKiB, (sizes[0] ?? NaN) + (sizes[1] ?? NaN));
  };
  const sampling = repeat(SAMPLE_EVERY_MS, sample, () => (peakKiB = NaN));
  await work().finally(() => sampling.stop());
  return (peakKiB * 1024) / 1e6;
}
