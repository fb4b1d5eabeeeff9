import type { Page } from "@playwright/test";
import { textMessage } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { addMember } from "./support/members";
import { everythingKept } from "./support/memory";
import { signIn } from "./support/sign-in";
import { createWorkspace } from "./support/workspace";

const expectIn = (page: Page, { name }: { name: string }) =>
  expect(page.getByRole("button", { name: `Workspace: ${name}` })).toBeVisible();
const justNow = () => Math.floor(Date.now() / 1000);

test("each tab keeps its workspace, and a link that names none finds its own", async ({
  page,
  context,
  product,
  owner,
  workspace: alpha,
  receiver,
}) => {
  const beta = await createWorkspace(product, owner);
  const endpoint = await alpha.addEndpoint(receiver.url, { description: "Orders" });
  await page.goto("/endpoints");
  await expectIn(page, alpha);
  const other = await context.newPage();
  await other.goto(`/settings?workspace=${beta.id}`);
  await expectIn(other, beta);

  await page.reload();
  await expectIn(page, alpha);
  await other.reload();
  await expectIn(other, beta);
  await expect(other).toHaveURL(`/settings/retention?workspace=${beta.id}`);
  const opening = context.waitForEvent("page");
  await page.getByRole("link", { name: "Replays" }).click({ modifiers: ["ControlOrMeta"] });
  const opened = await opening;
  await expectIn(opened, alpha);
  await opened.close();

  await page.getByRole("button", { name: `Workspace: ${alpha.name}` }).click();
  await page.getByRole("menuitemradio", { name: beta.name }).click();
  await expectIn(page, beta);
  await other.goto(`/deliveries?endpoint_id=${endpoint.id}&status=dead&replay=1`);
  await expect(other.getByRole("dialog", { name: "Replay events" })).toContainText("Orders");
  await expect(other).toHaveURL(new RegExp(`replay=1&workspace=${alpha.id}`));
  await page.goBack();
  await expectIn(page, alpha);
  await expect(page.getByRole("row", { name: "Orders" })).toBeVisible();
});

test("a reply waits in its conversation, and an erased one is gone on Back", async ({ page, workspace }) => {
  await workspace.ingest(
    textMessage({ name: "Ada", text: "My door code is 4417", timestamp: justNow() }),
    textMessage({ name: "Bob", from: "12025550177", timestamp: justNow() }),
  );
  const reply = page.getByRole("textbox", { name: "Reply" });
  await page.goto("/inbox");
  await page.getByRole("button", { name: "Ada" }).click();
  await reply.fill("Half a thought");
  await page.getByRole("button", { name: "Bob" }).click();
  await expect(reply).toHaveValue("");
  await page.reload();
  await page.getByRole("button", { name: "Ada" }).click();
  await expect(reply).toHaveValue("Half a thought");

  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: "Erase contact" }).click();
  await page.getByRole("button", { name: "Erase for good" }).click();
  await expect(page.getByText("Choose a conversation")).toBeVisible();
  await expect(page.getByRole("button", { name: "Bob" })).toBeVisible();
  expect(await everythingKept(page)).not.toMatch(/door code|Half a thought/);
  await page.goBack();
  await expect(page.getByText("This conversation is gone")).toBeVisible();
});

test.describe("as someone else", () => {
  test.use({ signedIn: false });

  test("what is deleted, a lost role and a lost membership leave the screen with no reload", async ({
    page,
    product,
    workspace,
    receiver,
  }) => {
    const member = await addMember(product, workspace, "owner");
    const endpoint = await workspace.addEndpoint(receiver.url, { description: "Orders" });
    await workspace.ingest(textMessage({ name: "Ada", text: "My door code is 4417", timestamp: justNow() }));
    await signIn(page.request, member);

    await page.goto(`/endpoints/${endpoint.id}`);
    await expect(page.getByRole("heading", { name: "Orders" })).toBeVisible();
    await workspace.api("DELETE", `/v1/webhooks/${endpoint.id}`);
    await expect(page.getByText("This endpoint has been deleted")).toBeVisible();

    await page.getByRole("link", { name: "Inbox" }).click();
    await page.getByRole("button", { name: "Ada" }).click();
    await page.getByRole("textbox", { name: "Reply" }).fill("Half a thought");
    await workspace.api("PATCH", `/v1/members/${member.id}`, { role: "viewer" });
    await expect(page.getByRole("textbox", { name: "Reply" })).toHaveCount(0);

    await workspace.api("DELETE", `/v1/members/${member.id}`);
    await expect(page.getByRole("heading", { name: "You have no access to this workspace" })).toBeVisible();
    await expect(page.getByText("You are not a member of any workspace")).toBeVisible();
    expect(await everythingKept(page)).not.toMatch(/door code|Half a thought/);
    await expectAccessible(page);
  });

  test("offline, signing in and out say so, and an ended login leads back", async ({
    page,
    context,
    product,
    workspace,
  }) => {
    const member = await addMember(product, workspace, "operator");
    const here = `/events?type=message.inbound&workspace=${workspace.id}`;
    async function submit() {
      await page.getByLabel("Email").fill(member.email);
      await page.getByLabel("Password").fill(member.password);
      await page.keyboard.press("Enter");
    }
    await page.goto(here);
    await expect(page.getByLabel("Email")).toBeEnabled();
    await context.setOffline(true);
    await submit();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("Postern did not answer");
    await context.setOffline(false);
    await submit();
    await expect(page).toHaveURL(here);

    const downloads: unknown[] = [];
    page.on("download", (download) => downloads.push(download));
    await page.getByRole("link", { name: "Export" }).focus();
    await context.clearCookies();
    await page.keyboard.press("Enter");
    await expect(page.getByText("Your login has ended")).toBeVisible();
    await submit();
    await expect(page).toHaveURL(here);
    expect(downloads).toEqual([]);

    await page.getByRole("link", { name: "Replays" }).click();
    await expect(page.getByRole("heading", { name: "Replays" })).toBeVisible();
    await context.setOffline(true);
    await page.getByRole("button", { name: /^Account/ }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page.getByText("You are still signed in")).toBeVisible();
  });
});
