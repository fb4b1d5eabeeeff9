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

  await index.getByRole("searchbox").fill("message.inbound");
  await index.getByRole("link").first().click();
  await expect(page.getByRole("region", { name: "Body" })).toContainText("dedupe_key");
  expect([...origins]).toEqual([product.url]);
});
