import { dirname } from "node:path";
import { defineConfig } from "vitest/config";

const root = dirname(dirname(import.meta.dirname));

export default defineConfig({
  resolve: { alias: { "@": root } },
  test: {
    root,
    include: ["e2e/install/*.test.ts"],
    testTimeout: 20 * 60_000,
    hookTimeout: 2 * 60_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
