import { existsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { raiseMachineAlert } from "@/lib/base/alerting/raise-alert";
import { after, DAY, HOUR, MINUTE, SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";

const LEAST_FREE_SHARE = 1 / 10;
const WARN_AHEAD_MS = 3 * DAY;
const SAMPLE_EVERY_MS = MINUTE;
const SHORTEST_SPAN_MS = 30 * MINUTE;
const LONGEST_SPAN_MS = 6 * HOUR;
/** Processes may have different disks, so none ends the alert. It lapses once none of them raises it. */
const LAPSES_AFTER_MS = 20 * SECOND;

export interface DiskSpace {
  freeBytes: number;
  totalBytes: number;
}

interface Sample {
  at: number;
  freeBytes: number;
}

/** As `df` counts: what is kept back for root is neither free nor part of the whole. */
export async function measureDisk(folder: string): Promise<DiskSpace | undefined> {
  if (!existsSync(folder)) return undefined;
  const { bsize, blocks, bfree, bavail } = await statfs(folder);
  return { freeBytes: bavail * bsize, totalBytes: (blocks - bfree + bavail) * bsize };
}

/** By the slower of the two halves of the span, so that one large file, such as a backup, is no trend. */
function msUntilFull(samples: Sample[], latest: Sample): number {
  const [first, middle] = [samples[0], samples[Math.floor(samples.length / 2)]];
  if (!first || !middle || latest.at - first.at < SHORTEST_SPAN_MS) return Infinity;
  const rate = (from: Sample, to: Sample): number => (from.freeBytes - to.freeBytes) / (to.at - from.at);
  const bytesPerMs = Math.min(rate(first, middle), rate(middle, latest));
  return bytesPerMs > 0 ? latest.freeBytes / bytesPerMs : Infinity;
}

/** Makes a check of this process's data folder. */
export function diskCheck({ db, clock, config }: Services, measure = measureDisk): () => Promise<void> {
  let samples: Sample[] = [];
  return async () => {
    const space = await measure(config.dataDir);
    if (!space) return;
    const now = clock.now();
    const latest = { at: now.getTime(), freeBytes: space.freeBytes };
    samples = samples.filter(({ at }) => at <= latest.at && at >= latest.at - LONGEST_SPAN_MS);
    const fullInMs = msUntilFull(samples, latest);
    if (latest.at - (samples.at(-1)?.at ?? 0) >= SAMPLE_EVERY_MS) samples.push(latest);

    const fillsSoon = fullInMs < WARN_AHEAD_MS;
    if (!fillsSoon && space.freeBytes >= space.totalBytes * LEAST_FREE_SHARE) return;
    await raiseMachineAlert(db, {
      kind: "disk_low",
      subjectId: "",
      ...space,
      fullInHours: fillsSoon ? Math.ceil(fullInMs / HOUR) : null,
      until: after(now, LAPSES_AFTER_MS).toISOString(),
      episode: "low",
    });
  };
}
