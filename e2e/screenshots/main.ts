import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { signIn } from "@/e2e/console/support/sign-in";
import { packageRoot } from "@/lib/base/config/package";
import playwrightConfig from "@/playwright.config";
import { startDemo } from "./demo";
import { takeEveryPage } from "./every-page";
import { takeReadmeShots } from "./readme-shots";

const { all } = parseArgs({ options: { all: { type: "boolean" } } }).values;
const folder = join(packageRoot, all ? ".cache/screenshots" : "docs/images");

const demo = await startDemo();
try {
  const browser = await chromium.launch(playwrightConfig.use?.launchOptions);
  const page = await browser.newPage({ baseURL: demo.url, reducedMotion: "reduce", timezoneId: "UTC" });
  await signIn(page.request, demo.user);
  await (all ? takeEveryPage : takeReadmeShots)(page, folder);
  await browser.close();
  console.log(`The screenshots are in ${folder}.`);
} finally {
  await demo.stop();
}
