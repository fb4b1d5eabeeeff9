import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseMail } from "@/e2e/support/smtp";
import { expect, expectAccessible, test } from "./support/fixtures";

test("alert addresses, a test email and the alerts sent", async ({ page, product, workspace }) => {
  const addresses = page.getByLabel("Alert addresses");
  await page.goto("/settings/alerts");
  await expect(page.getByText("Mail is not set up")).toBeVisible();
  await expect(page.getByText("No alerts yet")).toBeVisible();
  await expect(addresses).toHaveAccessibleDescription(new RegExp(`now go to ${product.admin.email}`));

  await addresses.fill("oncall@example.com\nnot-an-address");
  await page.getByRole("button", { name: "Save addresses" }).click();
  await expect(addresses).toHaveAccessibleDescription(/^Line 2, “not-an-address”: Use an email address/);
  await addresses.fill(" OnCall@Example.com, Doe, Jo <lead@example.com>\n");
  await workspace.api("PATCH", "/v1/settings", { alert_emails: ["theirs@example.com"] });
  await page.getByRole("button", { name: "Save addresses" }).click();
  await expect(addresses).toHaveAccessibleDescription("Changed elsewhere to “theirs@example.com”.");
  await expect(addresses).toHaveValue(/Doe, Jo/);
  await page.getByRole("button", { name: "Save addresses" }).click();
  await expect(addresses).toHaveValue("oncall@example.com\nlead@example.com");

  await page.getByRole("button", { name: "Send a test email" }).click();
  await expect(page.getByRole("row", { name: "This is a test alert" })).toContainText("Saved to file");
  await expectAccessible(page);
  const folder = join(product.dataDir, "mail");
  const names = (await readdir(folder)).filter((name) => name.endsWith(".eml"));
  const saved = await Promise.all(names.map(async (name) => parseMail(await readFile(join(folder, name)))));
  expect(saved.filter(({ text }) => text.includes(workspace.id))).toMatchObject([
    { to: ["oncall@example.com", "lead@example.com"] },
  ]);

  await workspace.becomeRole("viewer");
  await page.reload();
  await expect(page.getByText("Alerts now go to oncall@example.com, lead@example.com.")).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
});
