import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = { resolve: { alias: { "@": import.meta.dirname } } };
const common = {
  // Each file has a database of its own. Loading the product anew for each would take longer than its tests.
  isolate: false,
  testTimeout: 60_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
};

export default defineConfig({
  ...shared,
  test: {
    // Most tests wait on other processes, so Vitest's one worker on two cores would leave them idle.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    globalSetup: "e2e/support/global-setup.ts",
    projects: [
      {
        ...shared,
        test: {
          ...common,
          name: "unit",
          include: [
            "{lib,cli,server,workers,components,receiver}/**/*.test.ts",
            "e2e/{structure,plans}/*.test.ts",
          ],
          globalSetup: "e2e/support/build-programs.ts",
        },
      },
      {
        ...shared,
        test: {
          ...common,
          name: "api",
          include: ["e2e/api/**/*.test.ts"],
          globalSetup: "e2e/support/build-product.ts",
        },
      },
      {
        ...shared,
        test: {
          ...common,
          name: "compatibility",
          include: ["e2e/compatibility/**/*.test.ts"],
          globalSetup: "e2e/support/build-product.ts",
        },
      },
    ],
  },
});
