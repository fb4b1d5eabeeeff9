// Runs on a fresh clone, so it and its imports use nothing but Node.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root, run } from "./run.mjs";
import { dependenciesAreInstalled, fingerprint } from "./staleness.mjs";
import { takeTurn } from "./take-turn.mjs";

const SHARED_INPUTS = ["package-lock.json", "prisma/schema", "tsconfig.json", "lib"];

/** Each step leaves the fingerprint of its inputs beside its output, so removing the output repeats it. */
const STEPS = [
  {
    name: "api-types",
    says: "Generating the types of the API…",
    command: [
      "openapi-typescript",
      "docs/openapi.json",
      // Otherwise a request would have to give every field that has a default.
      "--default-non-nullable=false",
      "--output=components/api/generated/openapi.ts",
    ],
    inputs: ["package-lock.json", "docs/openapi.json"],
    stamp: "components/api/generated/.inputs",
  },
  {
    name: "client",
    says: "Generating the database client…",
    command: ["prisma", "generate", "--no-hints"],
    inputs: ["package-lock.json", "prisma/schema"],
    stamp: "lib/base/db/generated/.inputs",
  },
  {
    name: "programs",
    says: "Building the command line, the server and the worker…",
    command: ["node", "scripts/bundle.mjs"],
    inputs: [...SHARED_INPUTS, "cli", "server", "workers", "receiver", "scripts/bundle-options.mjs"],
    stamp: "dist/.inputs",
  },
  {
    name: "console",
    says: "Building the console, which takes a minute or two…",
    command: ["node", "scripts/build-console.mjs"],
    inputs: [
      ...SHARED_INPUTS,
      "app",
      "components",
      "public",
      "proxy.ts",
      "instrumentation-client.ts",
      "next.config.mjs",
      "postcss.config.mjs",
      "scripts/build-console.mjs",
    ],
    stamp: ".next/.inputs",
  },
  {
    name: "types",
    says: "Writing the types of postern/receiver…",
    command: ["tsc", "--project", "receiver"],
    inputs: ["receiver", "lib/base/signing"],
    stamp: "dist/types/.inputs",
  },
];

// Standard output belongs to the command that follows.
const ASIDE = ["ignore", 2, 2];

function requireSupportedNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return;
  console.error(`Postern needs Node 20.19 or newer, and this is ${process.versions.node}.`);
  process.exit(1);
}

function isFresh({ inputs, stamp }) {
  const file = join(root, stamp);
  return existsSync(file) && readFileSync(file, "utf8") === fingerprint(inputs);
}

async function perform({ says, command, inputs, stamp }) {
  console.error(says);
  const file = join(root, stamp);
  const built = fingerprint(inputs);
  rmSync(file, { force: true });
  await run(command, { stdio: ASIDE, env: { NODE_ENV: "production" } });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, built);
}

/** Installs what is missing and builds what is stale, up to and including the step named `through`. */
export async function prepare({ through = "console" } = {}) {
  requireSupportedNode();
  const steps = STEPS.slice(0, STEPS.findIndex(({ name }) => name === through) + 1);
  if (dependenciesAreInstalled() && steps.every(isFresh)) return;
  const endTurn = await takeTurn();
  if (!dependenciesAreInstalled()) {
    console.error("Installing dependencies…");
    // The build's tools are dev dependencies, which npm leaves out under NODE_ENV=production.
    await run(["npm", "ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"], {
      stdio: ASIDE,
      // Under `npm install --global .` or `npm pack --dry-run`, it would inherit these.
      env: { npm_config_global: "false", npm_config_dry_run: "false" },
    });
  }
  for (const step of steps) if (!isFresh(step)) await perform(step);
  endTurn();
}
