import { FAULTS } from "./faults";
import { seededRandom } from "./random";
import type { Trial } from "./run-trial";
import { canFillDisks } from "./small-disk";
import type { Layout } from "./stack";

const LONG_RUN = { faultsPerLayout: 26, factsPerLayout: 50_000, factsPerSecond: 600 };

const faultsFor = (layout: Layout) => FAULTS.filter(({ needs }) => !needs || needs(layout));

/** Each kind of fault once, shared between the smallest layout and the largest. */
export function shortRun(seed: string): Trial[] {
  const smallest: Layout = { queue: "PostgreSQL", instances: 1 };
  const largest: Layout = { queue: "Redis", instances: 2, smallDisk: canFillDisks };
  const shuffled = seededRandom(seed).shuffled(faultsFor(largest));
  const onSmallest = shuffled.filter(({ needs }) => !needs).slice(0, Math.ceil(shuffled.length / 2));
  const onLargest = shuffled.filter((fault) => !onSmallest.includes(fault));
  return [
    { layout: smallest, faults: onSmallest, seed, factsPerSecond: 100 },
    { layout: largest, faults: onLargest, seed, factsPerSecond: 100 },
  ];
}

/** Each kind of fault at least once in each of the four layouts that it suits. */
export function longRun(seed: string): Trial[] {
  const random = seededRandom(seed);
  return (["PostgreSQL", "Redis"] as const)
    .flatMap((queue): Layout[] => [
      { queue, instances: 1 },
      { queue, instances: 2, smallDisk: canFillDisks },
    ])
    .map((layout, index) => ({
      layout,
      seed: `${seed}/${index}`,
      faults: [...random.shuffled(faultsFor(layout)), ...random.shuffled(faultsFor(layout))].slice(
        0,
        LONG_RUN.faultsPerLayout,
      ),
      factsPerSecond: LONG_RUN.factsPerSecond,
      leastFacts: LONG_RUN.factsPerLayout,
    }));
}
