import { prepare } from "./prepare.mjs";
import { run } from "./run.mjs";

const BUILD = ["node", "scripts/build.mjs"];

const STAGES = {
  format: {
    commands: [["prettier", "--check", "--cache", "--cache-location", ".cache/prettier"]],
    target: ".",
  },
  lint: {
    commands: [["eslint", "--max-warnings=0", "--cache", "--cache-location", ".cache/eslint"]],
    target: ".",
  },
  types: {
    commands: [
      ["next", "typegen"],
      ["tsc", "--noEmit"],
    ],
  },
  build: { commands: [BUILD] },
  unit: { commands: [["vitest", "run", "--project", "unit"]], needsTools: true },
  api: { commands: [["vitest", "run", "--project", "api"]], needsTools: true },
  compatibility: { commands: [["vitest", "run", "--project", "compatibility"]], needsTools: true },
  // The three above in one run, in which no worker idles while another ends its stage's last file.
  vitest: { commands: [["vitest", "run"]], needsTools: true },
  browser: { commands: [["playwright", "test"]], needsTools: true },
  faults: { commands: [BUILD, ["tsx", "e2e/faults/main.ts"]], needsTools: true },
  bench: { commands: [BUILD, ["tsx", "bench/main.ts"]], needsTools: true },
  install: {
    commands: [["vitest", "run", "--config", "e2e/install/vitest.config.mjs"]],
    needsTools: true,
  },
};

/** What `npm test` runs, step by step. The lists in one step run side by side, since each of their tools uses one core. */
const WHOLE_RUN = [
  [
    ["types", "build"],
    ["format", "lint"],
  ],
  [["vitest"]],
  [["browser"]],
  [["faults"]],
];

const [only, ...extraArgs] = process.argv.slice(2);
if (only !== undefined && !Object.hasOwn(STAGES, only)) {
  console.error(
    `Usage: npm test [-- <stage> [files and options]]\nStages: ${Object.keys(STAGES).join(", ")}`,
  );
  process.exit(2);
}
const steps = only === undefined ? WHOLE_RUN : [[[only]]];

await prepare({ through: "client" });
const tools =
  steps.flat(2).some((name) => STAGES[name].needsTools) && run(["tsx", "e2e/support/install-tools.ts"]);
// The first stages run while the tools are installed, unless the installer may have a question.
if (process.stdin.isTTY) await tools;

async function runStage(name) {
  const { commands, target, needsTools } = STAGES[name];
  if (needsTools) await tools;
  console.log(`\n── ${name} ──`);
  const started = Date.now();
  const args = extraArgs.length === 0 && target ? [target] : extraArgs;
  for (const command of commands) {
    await run(command === commands.at(-1) ? [...command, ...args] : command, {
      env: { NODE_ENV: undefined },
    });
  }
  console.log(`${name} passed in ${Math.round((Date.now() - started) / 1000)} s`);
}

for (const lists of steps) {
  await Promise.all(
    lists.map(async (names) => {
      for (const name of names) await runStage(name);
    }),
  );
}
