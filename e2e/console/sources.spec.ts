import { templateUpdate } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { MARKUP } from "./support/markup";

test("a source is added, shows bad signatures, is corrected and is deleted", async ({
  page,
  product,
  workspace,
}) => {
  const dialog = page.getByRole("dialog");
  await page.goto("/sources?add=1");
  await dialog.getByLabel("Name").fill(MARKUP);
  await dialog.getByLabel("App secret").fill("mistyped");
  await dialog.getByLabel("Silence alert").fill("0");
  await dialog.getByRole("button", { name: "Add source" }).click();
  await expect(dialog.getByLabel("Silence alert")).toHaveAccessibleDescription(/whole number from 1/);
  await expectAccessible(page);
  await dialog.getByLabel("Silence alert").fill("90");
  await dialog.getByRole("button", { name: "Add source" }).click();

  const card = page.getByRole("region", { name: MARKUP });
  await expect(card).toContainText("After 1 h 30 min");
  const [source] = (await workspace.api("GET", "/v1/sources")).data;
  for (const text of [source.ingest_url, source.verify_token, "Meta cannot reach this address"]) {
    await expect(card).toContainText(text);
  }

  const postAsMeta = () => product.ingest({ id: source.id, secret: "the-real-one" }, templateUpdate());
  expect(await postAsMeta()).toBe(401);
  await expect(card).toContainText("1 POST in a row refused");
  await card.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("App secret").fill(" the-real-one ");
  await dialog.getByRole("button", { name: "Save changes" }).click();
  await expect(card).not.toContainText("in a row refused");
  await expect.poll(postAsMeta).toBe(200);
  await expect(card).toContainText("Receiving");

  await card.getByRole("button", { name: "Revoke it now" }).click();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Revoke", exact: true }).click();
  await expect(card).not.toContainText("The app secret was changed");
  expect(await product.ingest({ id: source.id, secret: "mistyped" }, templateUpdate())).toBe(401);

  await card.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: "Delete source" }).click();
  await dialog.getByRole("button", { name: "Delete source" }).click();
  await expect(page.getByText("No sources yet")).toBeVisible();
});

test("a sample can be followed to its event", async ({ page, workspace }) => {
  await workspace.addSource();
  await page.goto("/sources");
  await page.getByRole("button", { name: "Send a sample" }).click();
  await page.getByLabel("Event type").selectOption("account.alert");
  await page.getByRole("button", { name: "Send sample" }).click();
  await page.getByRole("link", { name: "Follow it" }).click();

  await expect(page.getByRole("dialog", { name: "account.alert #1" })).toContainText("It went nowhere");
});
