import { FAULTS } from "./faults";
import { seededRandom } from "./random";
import type { Trial } from "./run-trial";
import { canFillDisks } from "./small-disk";
import type { Layout } from "./stack";

const LONG_RUN = { faultsPerLayout: 75, factsPerLayout: 250_000, factsPerSecond: 450 };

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

/** Each kind of fault several times in each of the four layouts that it suits. A list for each queue. */
export function longRun(seed: string): Trial[][] {
  const random = seededRandom(seed);
  const { faultsPerLayout, factsPerLayout, factsPerSecond } = LONG_RUN;
  function trialOn(layout: Layout): Trial {
    const faults = [];
    while (faults.length < faultsPerLayout) faults.push(...random.shuffled(faultsFor(layout)));
    return {
      layout,
      seed: `${seed}/${layout.queue}/${layout.instances}`,
      faults: faults.slice(0, faultsPerLayout),
      factsPerSecond,
      leastFacts: factsPerLayout,
    };
  }
  return (["PostgreSQL", "Redis"] as const).map((queue) => [
    trialOn({ queue, instances: 1 }),
    trialOn({ queue, instances: 2, smallDisk: canFillDisks }),
  ]);
}
