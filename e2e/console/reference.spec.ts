import { expect, expectAccessible, test } from "./support/fixtures";

test("the API reference is searched and read with nothing from elsewhere", async ({ page, product }) => {
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/reference");
  const index = page.getByRole("navigation", { name: "Operations" });
  await index.getByRole("searchbox").fill("post replay webhooks");
  await index.getByRole("link", { name: "Replay events to an endpoint" }).click();

  await expect(page).toHaveURL(/operation=replayEvents/);
  await expect(page.getByRole("group", { name: "Example request" })).toContainText(
    `curl -X POST '${product.url}/v1/webhooks/<id>/replay'`,
  );
  await expect(page.getByRole("region", { name: "Body" })).toContainText("from_seq");
  await expect(page.getByRole("region", { name: "Responses" })).toContainText("next_from_seq");
  await expectAccessible(page);

  const content = page.getByRole("group", { name: "Replay events to an endpoint" });
  await expect(content).toBeFocused();
  await page.reload();
  await expect(content).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(index.getByRole("link", { name: "Replay events to an endpoint" })).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(content).toBeHidden();
  await page.keyboard.press("Tab");
  await expect(index.locator(":focus")).toHaveCount(0);
  await expect(page.getByRole("main").locator(":focus")).toHaveCount(1);

  await index.getByRole("searchbox").fill("message.inbound");
  await index.getByRole("link").first().click();
  await expect(page.getByRole("region", { name: "Body" })).toContainText("dedupe_key");
  expect([...origins]).toEqual([product.url]);
});
