import { Option, program } from "commander";
import { FAULTS } from "./faults";
import { longRun, shortRun } from "./plans";
import { runTrial, type Recovery, type Trial, type TrialResult } from "./run-trial";
import { buildSabotaged, SABOTAGES } from "./sabotage";
import { canFillDisks, rerunWithOwnMounts } from "./small-disk";

async function runAndReport(trial: Trial) {
  const { queue, instances } = trial.layout;
  const onRecovery = ({ fault, seconds }: Recovery) =>
    console.log(`${queue}, ${instances}+${instances}: ${fault}, ${seconds.toFixed(1)} s`);
  const result = await runTrial({ ...trial, onRecovery });
  console.log(
    `Queue on ${queue}, ${instances} web and ${instances} worker: ${result.facts} facts, ` +
      `${result.recoveries.length} faults, ${result.repeats} delivered twice: ` +
      (result.problems.length > 0 ? `FAILED\n  ${result.problems.join("\n  ")}` : "nothing lost"),
  );
  return result;
}

function reportRecoveries(results: TrialResult[]) {
  const recoveries = results.flatMap((result) => result.recoveries);
  console.log("\nSeconds from the end of a fault until a new event arrived:");
  for (const { name } of FAULTS) {
    const times = recoveries.filter(({ fault }) => fault === name).map(({ seconds }) => seconds.toFixed(1));
    console.log(`  ${name.padEnd(34)}${times.join("  ")}`);
  }
}

async function suiteCatchesSabotage(seed: string) {
  let caughtAll = true;
  for (const sabotage of SABOTAGES) {
    console.log(`\nSabotage: ${sabotage.name}`);
    const { problems } = await runAndReport({
      layout: { queue: "PostgreSQL", instances: 1 },
      seed,
      faults: FAULTS.filter(({ name }) => sabotage.faults.includes(name)),
      factsPerSecond: 400,
      program: await buildSabotaged(sabotage),
      patienceMs: 30_000,
    });
    const caught = problems.some((problem) => problem.startsWith(sabotage.expectedProblem));
    console.log(caught ? "The suite caught it." : "THE SUITE MISSED IT.");
    caughtAll &&= caught;
  }
  return caughtAll;
}

async function nothingIsLost(seed: string, long: boolean) {
  const results = [];
  // The short run's layouts go side by side, since each spends most of its time waiting out a fault. At the long run's
  // rate, two would need more than two cores, and their workers would never catch up.
  if (long) for (const trial of longRun(seed)) results.push(await runAndReport(trial));
  else results.push(...(await Promise.all(shortRun(seed).map(runAndReport))));
  reportRecoveries(results);
  return results.every(({ problems }) => problems.length === 0);
}

const { seed, long, sabotage } = program
  .name("npm run test:faults --")
  .option("--seed <seed>", "fixes which faults come, in what order and for how long", "1")
  .option("--long", "over 1,000,000 events and 300 faults, in all four layouts")
  .addOption(
    new Option("--sabotage", "put three bugs in, and pass if the suite finds them").conflicts("long"),
  )
  .parse()
  .opts();

rerunWithOwnMounts();
console.log(`Seed ${seed}${canFillDisks ? "" : ". No disk is filled: that takes Linux's user namespaces."}`);
const passed = sabotage ? await suiteCatchesSabotage(seed) : await nothingIsLost(seed, long);
process.exit(passed ? 0 : 1);
