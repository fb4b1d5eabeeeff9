import type { Page } from "@playwright/test";
import { templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import type { Product } from "@/e2e/support/product";
import { expect, expectAccessible, test } from "./support/fixtures";
import type { Workspace } from "./support/workspace";

const NUMBER = "+1 202-555-0177";

async function addAccount({ graph }: Product, workspace: Workspace) {
  const app = graph.addApp();
  const account = graph.addAccount();
  const number = graph.addNumber(account, { displayNumber: NUMBER });
  const source = await workspace.addSource({
    app_id: app.id,
    app_secret: app.secret,
    access_token: app.accessToken,
  });
  await graph.setAppCallback(app, source.ingest_url, source.verify_token);
  const importNumbers = () =>
    workspace.api("POST", "/v1/connections/import", { source_id: source.id, waba_id: account.id });
  return {
    app,
    account,
    number,
    source,
    importNumbers,
    to: { wabaId: account.id, phoneNumberId: number.id },
  };
}

async function openNumber(page: Page) {
  await page.getByRole("button", { name: NUMBER }).last().click();
  return page.getByRole("dialog", { name: NUMBER, exact: true });
}

async function chooseMode(page: Page, label: string) {
  await page.getByRole("button", { name: "Change mode" }).click();
  await page.getByRole("radio", { name: label }).click();
}

test("a number is imported, and goes from inbox to forward to direct and back", async ({
  page,
  product,
  workspace,
  receiver,
}) => {
  const { app, account, number, source, to } = await addAccount(product, workspace);
  await page.goto("/connections");
  await expect(page.getByText("No numbers yet")).toBeVisible();
  await page.getByRole("button", { name: "Import numbers" }).click();
  await page.getByLabel("WhatsApp Business account id").fill(` ${account.id} `);
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(page.getByRole("row", { name: NUMBER })).toContainText("In sync");
  const sheet = await openNumber(page);
  const inForce = sheet.getByRole("listitem").filter({ hasText: "In force" });
  await expect(inForce).toContainText(source.ingest_url);

  await chooseMode(page, "Forward");
  await page.getByLabel("Your server's URL").fill(receiver.url);
  await page.getByRole("button", { name: "Switch to forward" }).click();
  await expect(page.getByText(/^whsec_/)).toBeVisible();
  await page.getByLabel("I have stored the secret").check();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(sheet.getByRole("figure", { name: "forward mode" })).toContainText(receiver.url);
  await product.graph.deliver(app, textMessage({ ...to, text: "Forward me" }));
  await expect.poll(() => receiver.arrivals.some(({ text }) => text.includes("Forward me"))).toBe(true);

  await chooseMode(page, "Direct");
  await expect(page.getByRole("list", { name: "You give up" })).toContainText("retries and replay");
  await page.getByLabel("Verify token").fill("my-token");
  product.graph.fail(`POST /${number.id}`, "ignore");
  await page.getByRole("button", { name: "Switch to direct" }).click();
  await expect(page.getByRole("alert").filter({ hasText: "did not take" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Switch to direct" }).click();
  await expect(inForce).toContainText(receiver.url);
  await product.graph.deliver(app, templateUpdate(to));
  await expect(sheet.getByRole("row", { name: "message_template_status_update" })).toContainText("Relayed");

  await chooseMode(page, "Inbox");
  await page.getByRole("button", { name: "Switch to inbox" }).click();
  await expect(inForce).toContainText(source.ingest_url);
  expect(number.overrides.size).toBe(0);
});

test("drift is shown with its remedy, and mended by a repair or by the account's override", async ({
  page,
  product,
  workspace,
  receiver,
}) => {
  const { app, number, importNumbers } = await addAccount(product, workspace);
  await importNumbers();
  const theirs = { url: receiver.url, verifyToken: "theirs" };
  number.overrides.set(app.id, theirs);
  await page.goto("/connections");
  const sheet = await openNumber(page);
  await sheet.getByRole("button", { name: "Check now" }).click();
  await expect(sheet).toContainText("To repair it: Clear the number's override.");
  await expectAccessible(page);
  await sheet.getByRole("button", { name: "Repair" }).click();
  await expect(sheet).toContainText("to Postern, as its mode needs");

  app.callback = theirs;
  await sheet.getByRole("button", { name: "Check now" }).click();
  await expect(sheet).toContainText("Somewhere else");
  app.callback = { ...theirs, url: `${receiver.url}/moved` };
  await sheet.getByRole("button", { name: "Point the account at Postern" }).click();
  await expect(page.getByText(`in place of ${receiver.url}/moved`)).toBeVisible();
  await page.getByRole("button", { name: "Set override" }).click();
  await expect(sheet.getByRole("listitem").filter({ hasText: "In force" })).toContainText(
    "Account's override",
  );
});

test("a mode changed elsewhere is not replaced, a paused forward says so, and a source with an expired token is deleted", async ({
  page,
  product,
  workspace,
  receiver,
}) => {
  const { app, account, source, importNumbers } = await addAccount(product, workspace);
  const path = `/v1/connections/${(await importNumbers()).connections[0].id}`;
  await page.goto("/connections");
  const sheet = await openNumber(page);
  await chooseMode(page, "Direct");
  await page.getByLabel("Your server's URL").fill(receiver.url);
  await page.getByLabel("Verify token").fill("my-token");
  const { endpoint_id } = await workspace.api("PATCH", path, {
    mode: "forward",
    destination_url: receiver.url,
  });
  await page.getByRole("button", { name: "Switch to direct" }).click();
  await expect(page.getByText("Changed elsewhere to “forward”.")).toBeVisible();
  await expect(page.getByText("The forwarding endpoint is deleted")).toBeVisible();

  await workspace.api("PATCH", `/v1/webhooks/${endpoint_id}`, { status: "disabled" });
  await page.reload();
  await expect(sheet).toContainText("Forwarding is paused");
  await expect(sheet).not.toContainText("as its mode needs");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("row", { name: NUMBER })).toContainText("Paused");

  await workspace.api("PATCH", path, { mode: "direct", destination_url: receiver.url, verify_token: "t" });
  await workspace.api("POST", `/v1/sources/${source.id}/accounts/${account.id}/override`);
  app.tokenExpired = true;
  await page.goto("/sources");
  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: "Delete source" }).click();
  await page.getByRole("button", { name: "Delete source" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toContainText([receiver.url, account.id]);
  await page.getByLabel("Delete it anyway").check();
  await page.getByRole("button", { name: "Delete source" }).click();
  await expect(page.getByText("No sources yet")).toBeVisible();
  const [{ details }] = (await workspace.api("GET", "/v1/audit-log?action=source.deleted")).data;
  expect(details.account_overrides_left).toEqual([account.id]);
});

test("a viewer sees the route and none of the controls", async ({ page, product, workspace }) => {
  await (await addAccount(product, workspace)).importNumbers();
  await workspace.becomeRole("viewer");
  await page.goto("/connections");
  const sheet = await openNumber(page);
  await expect(sheet.getByRole("figure")).toHaveCount(2);
  await expect(
    sheet.getByRole("button", { name: /Change mode|Check now|Delete|Point the account/ }),
  ).toHaveCount(0);
});

test("an endpoint is added in the meta format, and gets a new secret for the standard one", async ({
  page,
  receiver,
}) => {
  await page.goto("/endpoints");
  await page.getByRole("button", { name: "Add endpoint" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("URL", { exact: true }).fill(receiver.url);
  await dialog.getByLabel("Format").selectOption("meta");
  await dialog.getByLabel("Verify token").fill("my-token");
  await dialog.getByRole("button", { name: "Add endpoint" }).click();
  await expect(dialog).toContainText("x-hub-signature-256");
  expect(receiver.pings[0]!.path).toContain("hub.verify_token=my-token");
  await page.getByLabel("I have stored the secret").check();
  await page.getByRole("button", { name: "Done" }).click();

  await page.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Format").selectOption("standard");
  await dialog.getByRole("button", { name: "Save changes" }).click();
  await expect(dialog.getByText(/^whsec_.*=$/)).toBeVisible();
});
