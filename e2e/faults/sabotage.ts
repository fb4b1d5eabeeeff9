import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { packageRoot } from "@/lib/base/config/package";
import { bundleOptions } from "@/scripts/bundle-options.mjs";

export interface Sabotage {
  name: string;
  file: string;
  find: string;
  replace: string;
  /** The faults that should expose it. */
  faults: string[];
  expectedProblem: string;
}

/** Bugs put in on purpose, to show that the suite can fail. They go into a build of their own, never the product's. */
export const SABOTAGES: Sabotage[] = [
  {
    name: "acknowledge before the commit",
    file: "lib/ingest/commit/group-commit.ts",
    find: "return queue.batcher.add(entry);",
    replace: "queue.batcher.add(entry).catch(() => {}); return Promise.resolve(true);",
    faults: ["kill -9 a web process", "kill -9 PostgreSQL"],
    expectedProblem: "acknowledged facts that are not stored",
  },
  {
    name: "switch off the sweep",
    file: "lib/delivery/sending/dispatcher.ts",
    find: "wakeups.wake(endpoint);",
    replace: ";",
    faults: [],
    expectedProblem: "deliveries still waiting",
  },
  {
    name: "lease what is behind another",
    file: "lib/delivery/sending/leaser.ts",
    find: 'isOrdered: endpoint.ordering !== "none"',
    replace: "isOrdered: false",
    faults: ["a receiver resets", "kill -9 a worker"],
    expectedProblem: "lines that went backwards",
  },
];

/** Gives the path of the sabotaged `postern` command. */
export async function buildSabotaged({ file, find, replace }: Sabotage) {
  const outdir = join(packageRoot, ".cache/sabotaged");
  const plugin: Plugin = {
    name: "sabotage",
    setup: ({ onLoad }) =>
      onLoad({ filter: new RegExp(`${file}$`) }, async ({ path }) => {
        const source = await readFile(path, "utf8");
        if (!source.includes(find)) throw new Error(`${file} no longer has "${find}".`);
        return { contents: source.replace(find, replace), loader: "ts" };
      }),
  };
  await Promise.all(bundleOptions(outdir).map((options: object) => build({ ...options, plugins: [plugin] })));
  return join(outdir, "cli.js");
}
