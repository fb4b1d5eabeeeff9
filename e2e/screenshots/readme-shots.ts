import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { openPage, setTheme } from "@/e2e/console/support/pages";

export async function takeReadmeShots(page: Page, folder: string) {
  const findDead = async () => {
    const { data } = await (await page.request.get("/v1/webhook-deliveries?status=dead")).json();
    return data.find((delivery: any) => delivery.attempt_count > 1);
  };
  console.log("Waiting about 90 seconds for a delivery to die…");
  await expect.poll(findDead, { timeout: 300_000 }).toBeDefined();
  const dead = await findDead();

  await page.setViewportSize({ width: 1280, height: 800 });
  for (const [name, path, theme] of [
    ["overview", "/?range=1h", "light"],
    ["inspector", `/deliveries?endpoint_id=${dead.endpoint_id}&delivery=${dead.id}`, "light"],
    ["events", "/events", "dark"],
    ["replay", `/deliveries?endpoint_id=${dead.endpoint_id}&status=dead&replay=1`, "dark"],
  ] as const) {
    await openPage(page, path);
    await page.waitForLoadState("networkidle");
    await setTheme(page, theme);
    await page.screenshot({ path: join(folder, `${name}.png`) });
  }
}
