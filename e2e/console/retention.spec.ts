import { administer } from "@/e2e/support/database";
import { templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { after, DAY } from "@/lib/base/clock";
import { idBoundAt } from "@/lib/base/ids";
import { expect, expectAccessible, test } from "./support/fixtures";

test("a shorter window says what it erases before it does", async ({ page, product, workspace }) => {
  const then = after(new Date(), -45 * DAY);
  await workspace.ingest(textMessage({ timestamp: Math.floor(then.getTime() / 1000) }));
  await expect.poll(async () => (await workspace.api("GET", "/v1/conversations")).data).toHaveLength(1);
  const old = (await workspace.api("GET", "/v1/events")).data.length;
  await workspace.ingest(templateUpdate());
  // The product's clock cannot jump, so the first events are made old. An id holds its event's time.
  await administer(
    `UPDATE events SET created_at = '${then.toISOString()}', id = '${idBoundAt("evt", then)}' || right(id, 16)
    WHERE workspace_id = '${workspace.id}' AND seq <= ${old}`,
    product.databaseUrl,
  );

  await page.goto("/settings/retention");
  await expect(page.getByRole("main")).toContainText(`Events kept${old + 1}`);
  await page.getByRole("radio", { name: "30 days" }).click();
  await expect(page.getByText(`This erases ${old} events`)).toBeVisible();
  await expect(page.getByRole("main").getByRole("status").getByRole("listitem")).toHaveText([
    /^1 conversation/,
    /^1 contact/,
  ]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save" }).click();
  const erase = page.getByRole("dialog").getByRole("button", { name: `Erase ${old} events` });
  await expect(erase).toBeVisible();
  expect((await workspace.api("GET", "/v1/settings")).retention_days).toBe(90);
  await workspace.api("PATCH", "/v1/settings", { retention_days: 180 });
  await erase.click();
  await expect(page.getByRole("dialog")).toContainText(/changed the window to 180 days.*Nothing was saved/);
  await erase.click();

  await expect(page.getByRole("radio", { name: "30 days In force" })).toBeChecked();
  await expect(page.getByRole("main")).toContainText("Events kept1");
  expect((await workspace.api("GET", "/v1/events")).data).toMatchObject([
    { seq: old + 1 },
    ...Array(old).fill({ erased: true }),
  ]);

  await workspace.api("PATCH", "/v1/settings", { retention_days: 365 });
  await page.getByRole("radio", { name: "90 days" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toContainText(
    "Someone changed the window to 365 days meanwhile, so this shortens it",
  );
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("radio", { name: "365 days In force" })).toBeVisible();

  await workspace.becomeRole("operator");
  await page.reload();
  await expect(page.getByText("Events are kept for 365 days.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save" })).toHaveCount(0);
});
