import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = { resolve: { alias: { "@": import.meta.dirname } } };
const patience = {
  testTimeout: 60_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
};

export default defineConfig({
  ...shared,
  test: {
    // Most tests wait on other processes, so Vitest's one worker on two cores would leave them idle.
    maxWorkers: Math.min(availableParallelism(), 6),
    globalSetup: "e2e/support/global-setup.ts",
    projects: [
      {
        ...shared,
        test: {
          ...patience,
          name: "unit",
          include: ["{lib,cli,server,workers,components,receiver}/**/*.test.ts"],
        },
      },
      {
        ...shared,
        test: {
          ...patience,
          name: "api",
          include: ["e2e/api/**/*.test.ts"],
          globalSetup: "e2e/support/build-product.ts",
        },
      },
    ],
  },
});
