import type { Page } from "@playwright/test";
import { administer } from "@/e2e/support/database";
import { templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { refuseRows, whileHeld } from "./support/obstacles";

async function eraseContact(page: Page, name: string): Promise<void> {
  await page.getByRole("list", { name: "Conversations" }).getByRole("button", { name }).click();
  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: "Erase contact" }).click();
  await page.getByRole("button", { name: "Erase for good" }).click();
}

test("a deleted endpoint's task is shown failing, then running, and then no more", async ({
  page,
  product,
  workspace,
  receiver,
}) => {
  const tasks = page.getByRole("region", { name: "Background tasks" });
  const health = page.getByRole("region", { name: "Health" });
  const updateTask = (change: string) =>
    administer(`UPDATE tasks SET ${change} WHERE workspace_id = '${workspace.id}'`, product.databaseUrl);
  const { id } = await workspace.addEndpoint(receiver.url);
  await workspace.api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
  await workspace.ingest(templateUpdate(), templateUpdate(), templateUpdate());
  const mend = await refuseRows(product, workspace, "deliveries", "status = 'cancelled'");

  await page.goto(`/endpoints/${id}`);
  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: "Delete endpoint" }).click();
  await page.getByRole("button", { name: "Delete endpoint" }).click();
  await expect(page.getByText("read Pending or Retrying until they are cancelled")).toBeVisible();

  const [delivery] = (await workspace.api("GET", "/v1/webhook-deliveries?status=pending")).data;
  await page.goto(`/deliveries?delivery=${delivery.id}`);
  await expect(page.getByRole("dialog")).toContainText("Its endpoint was deleted, so it will not be sent.");
  await expectAccessible(page);

  // The fifth failure in a row raises the alert.
  await updateTask("failures = 4, due_at = now()");
  await page.goto("/alerts");
  await page.getByRole("link", { name: "A task keeps failing" }).first().click();
  await expect(health).toContainText("A task is failing: Cancelling a deleted endpoint's deliveries");
  await expect(tasks).toContainText(/Failing.*0 of 3 deliveries/);
  await expectAccessible(page);

  await whileHeld(product, workspace, "tasks", async () => {
    await mend();
    // Repeated, since a step that failed just before the hold can still record its failure after it.
    await expect
      .poll(() => updateTask("failures = 0, done = 2").then(() => tasks.textContent()))
      .toMatch(/Running.*2 of 3 deliveries/);
    await expect(health).not.toContainText("A task is failing");
    await expectAccessible(page);
  });
  await expect(tasks).toBeHidden();
});

test("an erasure is called done only once storage is clear of it", async ({ page, product, workspace }) => {
  await workspace.ingest(textMessage({ name: "Ada" }), textMessage({ from: "442079460958", name: "Grace" }));
  await page.goto("/inbox");
  await eraseContact(page, "Ada");
  await expect(page.getByText(/The contact was erased, with \d+ events/)).toBeVisible();

  const mend = await refuseRows(product, workspace, "events", "data IS NULL");
  await eraseContact(page, "Grace");
  await expect(page.getByText(/Removing \d+ events from storage goes on/)).toBeVisible();
  await expectAccessible(page);
  await page.goto("/");
  const tasks = page.getByRole("region", { name: "Background tasks" });
  await expect(tasks).toContainText("The person is already gone");
  await mend();
  await administer(
    `UPDATE tasks SET failures = 0 WHERE workspace_id = '${workspace.id}'`,
    product.databaseUrl,
  );
  await expect(tasks).toBeHidden();
});
