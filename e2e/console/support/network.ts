import type { Page } from "@playwright/test";

/** The next POST to a matching address reaches Postern and takes effect, but the page gets no answer. */
export async function loseNextAnswer(page: Page, url: string) {
  let isLost = false;
  await page.route(url, async (route) => {
    if (isLost || route.request().method() !== "POST") return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort("connectionreset");
  });
}
