import { FAULTS } from "./faults";
import { seededRandom } from "./random";
import type { Trial } from "./run-trial";
import { canFillDisks } from "./small-disk";
import type { Layout } from "./stack";

/** With more events, or smaller POSTs, the workers' share of two busy cores would not catch up between faults. */
const LONG_RUN = { faults: 75, leastFacts: 250_000, factsPerSecond: 340, mostFactsPerPost: 25 };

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

/** Each kind of fault several times in each of the four layouts that it suits. */
export function longRun(seed: string): Trial[] {
  const random = seededRandom(seed);
  function trialOn(layout: Layout): Trial {
    const { faults: count, ...traffic } = LONG_RUN;
    const faults = [];
    while (faults.length < count) faults.push(...random.shuffled(faultsFor(layout)));
    return {
      layout,
      seed: `${seed}/${layout.queue}/${layout.instances}`,
      faults: faults.slice(0, count),
      ...traffic,
    };
  }
  return (["Redis", "PostgreSQL"] as const).flatMap((queue) => [
    trialOn({ queue, instances: 2, smallDisk: canFillDisks }),
    trialOn({ queue, instances: 1 }),
  ]);
}
