import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { templateUpdate } from "@/e2e/support/meta-bodies";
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

test("a channel is added and mended, and an alert leads the overview until it is resolved", async ({
  page,
  workspace,
  receiver,
}) => {
  const dialog = page.getByRole("dialog");
  const channels = page.getByRole("region", { name: "Channels" });
  await page.goto("/alerts?add=1");
  await dialog.getByRole("radio", { name: "Webhook" }).click();
  await dialog.getByRole("button", { name: "Add channel" }).click();
  await expect(dialog.getByLabel("URL")).toHaveAccessibleDescription("A webhook channel needs a URL.");
  await dialog.getByLabel("URL").fill(`${receiver.url}/wrong`);
  await dialog.getByLabel("Name").fill("<b>Ops</b>");
  await dialog.getByRole("switch", { name: "Send every kind of alert" }).click();
  await dialog.getByRole("checkbox", { name: "Meta stops a template" }).check();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Add channel" }).click();
  await expect(dialog).toContainText("whsec_");
  await dialog.getByRole("button", { name: "I have stored the secret" }).click();

  receiver.onEvent = ({ path }) => (path.endsWith("/wrong") ? 404 : 200);
  await workspace.ingest(templateUpdate({ event: "REJECTED" }));
  await channels.getByRole("button", { name: "Send a test" }).click();
  await expect(channels).toContainText(/<b>Ops<\/b>Failing.*It answered 404/);
  await expect(page.getByRole("region", { name: "Open" })).toContainText("Meta has rejected the template");
  await expectAccessible(page);
  await channels.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("URL").fill(receiver.url);
  await dialog.getByRole("button", { name: "Save changes" }).click();
  await expect(dialog).toBeHidden();

  await page.goto("/");
  const concerns = page.getByRole("list", { name: "Needs attention" }).getByRole("listitem");
  await expect(concerns.first()).toContainText("Meta has rejected the template order_update");
  await concerns.first().getByRole("button", { name: "Resolve" }).click();
  await dialog.getByRole("button", { name: "Resolve" }).click();
  await expect(page.getByText("Meta has rejected")).toHaveCount(0);
  const told = () => receiver.arrivals.filter(({ path }) => path === "/hook").map(({ json }) => json.type);
  await expect.poll(told).toEqual(["alert.opened", "alert.resolved"]);
  const [{ id }] = (await workspace.api("GET", "/v1/alert-channels")).data;
  await workspace.api("DELETE", `/v1/alert-channels/${id}`);
});
