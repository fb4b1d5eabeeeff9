import { randomBytes } from "node:crypto";
import { expect, expectAccessible, test } from "./support/fixtures";
import { addMember } from "./support/members";
import { signIn } from "./support/sign-in";

const PASSWORD = "a long enough password";
const newEmail = () => `member-${randomBytes(3).toString("hex")}@example.com`;

test("an API key is shown once, works, is revoked, and both are in the audit log", async ({
  page,
  product,
}) => {
  const name = "<b>Billing</b>";
  await page.goto("/settings/keys");
  await expect(page.getByText("No API keys yet")).toBeVisible();
  await page.getByRole("button", { name: "Create key" }).click();
  await page.getByLabel("Name").fill(name);
  await page.getByRole("radio", { name: /^Write/ }).click();
  await page.getByLabel("Name").press("Enter");
  const key = await page.getByText(/^postern_write_/).innerText();
  await page.keyboard.press("Escape");
  await expectAccessible(page);
  await page.getByRole("button", { name: "I have stored the key" }).click();
  await expect(page.getByRole("row", { name })).toContainText("Never");
  expect(await page.content()).not.toContain(key);

  const use = async () =>
    (await product.api("GET", "/v1/events", undefined, { authorization: `Bearer ${key}` })).status;
  expect(await use()).toBe(200);
  await expectAccessible(page);
  await page.getByRole("button", { name: `Revoke ${name}` }).click();
  await page.getByRole("button", { name: "Revoke key" }).click();
  await expect(page.getByRole("row", { name })).toContainText("Revoked");
  expect(await use()).toBe(401);

  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByRole("row", { name: "Workspace created" })).toBeVisible();
  await page.getByRole("group", { name: "Filters" }).getByRole("button", { name: "What" }).click();
  await page.getByRole("checkbox", { name: "API keys" }).click();
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/action=api_key/);
  await expect(page.getByRole("row")).toHaveText([/What/, /API key revoked/, /API key created/]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "API key created" }).click();
  await expect(page.getByRole("dialog")).toContainText(name);
});

test("an invited viewer joins, is refused changes, is promoted, and is removed", async ({
  page,
  browser,
  product,
  workspace,
}) => {
  const email = newEmail();
  await page.goto("/settings/members");
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByLabel("Email").fill(email);
  await page.keyboard.press("Enter");
  const link = await page.getByText(/\/invitation\?token=/).innerText();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("table", { name: "Open invitations" })).toContainText(email);
  await expectAccessible(page);

  const context = await browser.newContext({ storageState: { cookies: [], origins: [] } });
  const viewer = await context.newPage();
  await viewer.goto(link);
  await expect(viewer.getByRole("heading", { name: `Join ${workspace.name}` })).toBeVisible();
  await viewer.getByLabel("Password").fill(PASSWORD);
  await expectAccessible(viewer);
  await viewer.getByRole("button", { name: "Create account and join" }).click();
  await viewer.getByRole("button", { name: `Workspace: ${workspace.name}` }).click();
  await expect(viewer.getByRole("menuitemradio")).toHaveCount(1);
  await expect(viewer.getByRole("menuitem", { name: "New workspace" })).toHaveCount(0);

  await viewer.goto("/settings/members");
  await expect(viewer.getByRole("table", { name: "Members" })).toContainText(email);
  await expect(viewer.getByRole("main").getByRole("button")).toHaveCount(0);
  await expect(viewer.getByRole("link", { name: "API keys" })).toHaveCount(0);
  await viewer.goto("/settings/keys");
  await expect(viewer.getByText("Only owners manage API keys")).toBeVisible();
  const addSource = async () =>
    (
      await viewer.request.post(`${product.url}/v1/sources`, { data: { name: "App", app_secret: "s" } })
    ).status();
  expect(await addSource()).toBe(403);

  await page.reload();
  await page.getByRole("button", { name: `Manage ${email}` }).click();
  await page.getByRole("menuitem", { name: "Change role" }).click();
  await page.getByRole("radio", { name: /^Operator/ }).click();
  await page.getByRole("button", { name: "Change role" }).click();
  await expect(page.getByRole("row", { name: email })).toContainText("operator");
  expect(await addSource()).toBe(201);

  await page.getByRole("button", { name: `Manage ${email}` }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove member" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await viewer.reload();
  await expect(viewer.getByText("You are not a member of any workspace")).toBeVisible();
  await context.close();
});

test("demoting and removing an owner say what else goes, and the audit log still finds them", async ({
  page,
  product,
  workspace,
  playwright,
}) => {
  const leaver = await addMember(product, workspace, "owner");
  const theirs = await playwright.request.newContext({
    baseURL: product.url,
    storageState: { cookies: [], origins: [] },
  });
  await signIn(theirs, leaver);
  await theirs.post("/v1/invitations", { data: { email: "friend@example.com", role: "viewer" } });
  await theirs.dispose();
  await workspace.api("PATCH", "/v1/settings", { alert_emails: [leaver.email] });
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/members");
  await page.getByRole("button", { name: `Manage ${leaver.email}` }).click();
  await page.getByRole("menuitem", { name: "Change role" }).click();
  await page.getByRole("radio", { name: /^Operator/ }).click();
  await expect(dialog).toContainText(/withdraws 1 invitation.*friend@example.com/);
  await workspace.api("PATCH", `/v1/members/${leaver.id}`, { role: "viewer" });
  await dialog.getByRole("button", { name: "Change role" }).click();
  await expect(dialog).toContainText("Changed elsewhere to “viewer”.");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: `Manage ${leaver.email}` }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await expect(dialog).toContainText("Alerts will go to the owners.");
  await dialog.getByRole("button", { name: "Remove member" }).click();
  await expect(dialog).toHaveCount(0);

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByRole("button", { name: "Who" }).click();
  await expect(page.getByRole("checkbox", { name: leaver.email })).toHaveAccessibleDescription(
    "Former member",
  );
  await page.getByRole("checkbox", { name: leaver.email }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("row")).toHaveText([/What/, /Invitation created/, /Member joined/]);
});

test("a workspace is renamed, another is made, and its last owner cannot leave", async ({
  page,
  workspace,
}) => {
  const [renamed, second] = [`${workspace.name} East`, `${workspace.name} West`];
  await page.goto("/settings/workspace");
  await page.getByLabel("Workspace name").fill(renamed);
  await workspace.api("PATCH", "/v1/workspace", { name: "Theirs" });
  await page.keyboard.press("Enter");
  await expect(page.getByText("Changed elsewhere to “Theirs”.")).toBeVisible();
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: `Workspace: ${renamed}` }).click();
  await page.getByRole("menuitem", { name: "New workspace" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill(second);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: `Workspace: ${second}` })).toBeVisible();

  await page.goto("/settings/workspace");
  await page.getByRole("button", { name: "Leave" }).click();
  await page.getByRole("button", { name: "Leave workspace" }).click();
  await expect(page.getByRole("dialog")).toContainText("A workspace needs an owner");
  await page.keyboard.press("Escape");
  await expectAccessible(page);
  await page.getByRole("button", { name: `Switch to ${renamed}` }).click();
  await expect(page.getByRole("button", { name: `Workspace: ${renamed}` })).toBeVisible();
});

test.describe("with no login", () => {
  test.use({ signedIn: false });

  test("someone with an account signs in to accept, then changes their name and password", async ({
    page,
    product,
    workspace,
  }) => {
    const email = newEmail();
    const invite = async () =>
      (await workspace.api("POST", "/v1/invitations", { email, role: "viewer" })).url;
    const usedLink = await invite();
    await product.api("POST", "/v1/invitations/sign-up", {
      token: usedLink.split("=")[1],
      password: PASSWORD,
    });
    await workspace.api("DELETE", `/v1/members/${(await workspace.api("GET", "/v1/members")).data[0].id}`);
    await page.goto(usedLink);
    await expect(page.getByText("used, withdrawn or has expired")).toBeVisible();

    await page.goto(await invite());
    await page.getByRole("button", { name: "Accept the invitation" }).click();
    await page.getByLabel(`Password of ${email}`).fill(PASSWORD);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("button", { name: `Workspace: ${workspace.name}` })).toBeVisible();

    await page.goto("/settings/account");
    await page.getByLabel("Your name").fill("Night shift");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("button", { name: "Account: Night shift" })).toBeVisible();
    await page.getByLabel("Current password").fill("not my password");
    await page.getByLabel("New password").fill("another long password");
    await page.keyboard.press("Enter");
    await expect(page.getByText("That is not your password.")).toBeVisible();
    await page.getByLabel("Current password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await expect(page.getByText("Your password is changed")).toBeVisible();
    await page.reload();
    await expect(page.getByLabel("Your name")).toHaveValue("Night shift");
    await expectAccessible(page);
  });
});
