import { FAULTS } from "./faults";
import { seededRandom } from "./random";
import type { Trial } from "./run-trial";
import type { Layout } from "./stack";

const LONG_RUN = { faultsPerLayout: 26, factsPerLayout: 50_000, factsPerSecond: 600 };

const faultsFor = ({ queue }: Layout) => FAULTS.filter(({ needs = queue }) => needs === queue);

/** Each kind of fault once, shared between the smallest layout and the largest. */
export function shortRun(seed: string): Trial[] {
  const shuffled = seededRandom(seed).shuffled(FAULTS);
  const onPostgres = shuffled.filter(({ needs }) => !needs).slice(0, Math.ceil(FAULTS.length / 2));
  const onRedis = shuffled.filter((fault) => !onPostgres.includes(fault));
  return [
    { layout: { queue: "PostgreSQL", instances: 1 }, faults: onPostgres, seed, factsPerSecond: 100 },
    { layout: { queue: "Redis", instances: 2 }, faults: onRedis, seed, factsPerSecond: 100 },
  ];
}

/** Each kind of fault at least once in each of the four layouts. */
export function longRun(seed: string): Trial[] {
  const random = seededRandom(seed);
  return (["PostgreSQL", "Redis"] as const)
    .flatMap((queue): Layout[] => [
      { queue, instances: 1 },
      { queue, instances: 2 },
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
