import { join } from "node:path";
import type { Page } from "@playwright/test";
import { consolePages, openPage, setTheme } from "@/e2e/console/support/pages";

const SCREENS = { wide: { width: 1280, height: 800 }, narrow: { width: 390, height: 800 } };
const TALLEST = 1600;

async function takeFourWays(page: Page, stem: string) {
  for (const [screen, size] of Object.entries(SCREENS)) {
    await page.setViewportSize(size);
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    await page.setViewportSize({ ...size, height: Math.min(height, TALLEST) });
    for (const theme of ["light", "dark"] as const) {
      await setTheme(page, theme);
      await page.screenshot({ path: `${stem}.${screen}.${theme}.png` });
    }
  }
}

/** With the demo's data, then in a new workspace, then signed out. */
export async function takeEveryPage(page: Page, folder: string) {
  const take = async (state: string, route: string, path: string) => {
    await openPage(page, path);
    await takeFourWays(page, join(folder, `${state}.${route.match(/\w+/g)?.join("-") ?? "overview"}`));
  };
  const takeWorkspace = async (state: string, workspace: string) => {
    await openPage(page, `/catalogue?workspace=${workspace}`);
    const headers = { "postern-workspace": workspace };
    const get = async (path: string) => (await page.request.get(path, { headers })).json();
    for (const { route, path } of await consolePages(get)) await take(state, route, path);
  };

  await takeWorkspace("demo", (await (await page.request.get("/v1/me")).json()).workspace.id);
  for (const path of ["/endpoints?add=1", "/sources?add=1"]) await take("dialog", path, path);
  const created = await page.request.post("/v1/workspaces", {
    data: { name: "New shop" },
    headers: { origin: new URL(page.url()).origin },
  });
  await takeWorkspace("empty", (await created.json()).id);
  await page.context().clearCookies();
  for (const path of ["/sign-in", "/forgot-password", "/no-such-page"]) await take("outside", path, path);
}
