import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/support/tools";

export default defineConfig({
  testDir: "e2e/console",
  testMatch: "*.spec.ts",
  globalSetup: ["./e2e/support/build-product.ts", "./e2e/support/global-setup.ts"],
  // A test that passes only the second time has a race to fix.
  retries: 0,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    screenshot: "only-on-failure",
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--disable-gpu",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ],
    },
  },
});
