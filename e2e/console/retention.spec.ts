import { administer } from "@/e2e/support/database";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { after, DAY } from "@/lib/base/clock";
import { idBoundAt } from "@/lib/base/ids";
import { expect, expectAccessible, test } from "./support/fixtures";

test("a shorter window says what it erases before it does", async ({ page, product, workspace }) => {
  await workspace.ingest(templateUpdate(), templateUpdate(), templateUpdate());
  // The product's clock cannot jump, so two events are made old. An id holds its event's time.
  const then = after(new Date(), -45 * DAY);
  await administer(
    `UPDATE events SET created_at = '${then.toISOString()}', id = '${idBoundAt("evt", then)}' || right(id, 16)
    WHERE workspace_id = '${workspace.id}' AND seq <= 2`,
    product.databaseUrl,
  );

  await page.goto("/settings/retention");
  await expect(page.getByRole("main")).toContainText("Events kept3");
  await page.getByRole("radio", { name: "30 days" }).click();
  await expect(page.getByText("This erases 2 events")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save" }).click();
  const erase = page.getByRole("dialog").getByRole("button", { name: "Erase 2 events" });
  await expect(erase).toBeVisible();
  expect((await workspace.api("GET", "/v1/settings")).retention_days).toBe(90);
  await erase.click();

  await expect(page.getByRole("radio", { name: "30 days In force" })).toBeChecked();
  await expect(page.getByRole("main")).toContainText("Events kept1");
  expect((await workspace.api("GET", "/v1/events?type=template.*")).data).toMatchObject([
    { seq: 3 },
    { erased: true },
    { erased: true },
  ]);

  await workspace.becomeRole("operator");
  await page.reload();
  await expect(page.getByText("Events are kept for 30 days.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save" })).toHaveCount(0);
});
