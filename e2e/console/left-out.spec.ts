import { textMessage } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { refuseRows, whileHeld } from "./support/obstacles";

test("left-out events are listed, wait, fail again, and go once the cause is mended", async ({
  page,
  product,
  workspace,
}) => {
  const notice = page.getByRole("region", { name: "Left-out events" });
  const rows = notice.getByRole("listitem");
  const applyAgain = notice.getByRole("button", { name: "Apply again" });
  const mend = await refuseRows(product, workspace, "contacts");
  await workspace.ingest(textMessage({ name: "Ada" }), textMessage({ from: "442079460958", name: "Émile" }));

  await page.goto("/alerts");
  await page
    .getByRole("link", { name: /left out of the inbox/ })
    .first()
    .click();
  await expect(notice).toContainText("The inbox is incompleteIt failed on 2 events");
  await expect(rows.first()).toContainText("message.inbound #1PostgreSQL refused a value (23514)Failed");
  await expect(notice).not.toContainText("Failed again");

  await whileHeld(product, workspace, "cursors", async () => {
    await applyAgain.click();
    await expect(rows).toContainText(["Waiting", "Waiting"]);
    await expectAccessible(page);
  });
  await expect(rows).toContainText(["Failed again", "Failed again"]);
  await expectAccessible(page);

  await mend();
  await applyAgain.click();
  await expect(page.getByText("No events are left out of the inbox now.")).toBeVisible();
  await expect(notice).toBeHidden();
  await expect(page.getByRole("list", { name: "Conversations" }).getByRole("button")).toHaveCount(2);

  await page.goto("/settings/audit?action=inbox.*");
  await expect(page.getByRole("row", { name: /Left-out events retried/ })).toHaveCount(2);
  await expectAccessible(page);
});

test("a viewer can open a left-out event, but not apply it", async ({ page, product, workspace }) => {
  const notice = page.getByRole("region", { name: "Left-out events" });
  await refuseRows(product, workspace, "contacts");
  await workspace.ingest(textMessage());
  await workspace.becomeRole("viewer");
  await page.goto("/inbox");
  await expect(notice).toContainText("an operator can apply it again");
  await expect(notice.getByRole("button")).toHaveCount(0);
  await notice.getByRole("link", { name: "message.inbound #1" }).click();
  await expect(page.getByRole("dialog")).toContainText("message.inbound");
});
