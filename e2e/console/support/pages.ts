import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { packageRoot } from "@/lib/base/config/package";

/** Read from the folders, so that a new page is checked and pictured without being listed anywhere. */
const ROUTES = readdirSync(join(packageRoot, "app/(console)"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => join("/", dirname(file)))
  .sort();

/** Addresses that need something to show: where its id goes, and the list to take one from. */
const BY_ID: Record<string, string> = {
  "/endpoints/[id]": "/v1/webhooks",
  "/endpoints/[id]/editor": "/v1/webhooks",
  "/events?event=[id]": "/v1/events?type=message.inbound",
  "/connections?connection=[id]": "/v1/connections",
  "/inbox?conversation=[id]": "/v1/conversations",
  "/deliveries?delivery=[id]": "/v1/webhook-deliveries",
};

/** Every page of the console, as far as the workspace behind `get` has something for it. */
export async function consolePages(get: (path: string) => Promise<any>) {
  const pages = [];
  for (const route of new Set([...ROUTES, ...Object.keys(BY_ID)])) {
    const list = BY_ID[route];
    if (route.includes("[") && !list) throw new Error(`Add ${route} to BY_ID in ${import.meta.filename}.`);
    const id = list && (await get(list)).data[0]?.id;
    if (!list || id) pages.push({ route, path: route.replace("[id]", id) });
  }
  return pages;
}

export async function openPage(page: Page, path: string) {
  await page.goto(path);
  await page.locator("h1").first().waitFor();
  await expect(page.locator(".animate-pulse")).toHaveCount(0, { timeout: 20_000 });
}

export async function setTheme(page: Page, theme: "light" | "dark") {
  await page.emulateMedia({ colorScheme: theme });
  await expect(page.locator("html")).toContainClass(theme);
}
