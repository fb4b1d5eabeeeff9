import { report } from "@/bench/report";
import { compareRates } from "@/bench/rounds";
import { startPostern, using } from "@/bench/subjects";

/** Compares this build with another checkout's, whose built `dist/cli.js` is in BENCH_AGAINST. */
export async function against(): Promise<void> {
  const program = process.env.BENCH_AGAINST;
  if (!program) return console.log("  Skipped: BENCH_AGAINST is not set.");
  await using(startPostern({}, program), (other) =>
    using(startPostern(), async (postern) => {
      const { shares } = await compareRates(other, postern, { rounds: 8, events: 10_000 });
      report("This build's rate, against the other's", shares, "", { must: 0.95, aim: 1 });
    }),
  );
}
