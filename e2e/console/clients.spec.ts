import type { Page } from "@playwright/test";
import { textMessage } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { MARKUP } from "./support/markup";
import { addMember } from "./support/members";
import { signIn } from "./support/sign-in";

const BAKERY = { wabaId: "500000000000001", phoneNumberId: "500000000000002" };
const BIKES = { wabaId: "500000000000003", phoneNumberId: "500000000000004" };

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const heading = (page: Page, name: string) => page.getByRole("heading", { name });
const barOf = (page: Page) => page.getByRole("region", { name: "Client", exact: true });

async function choose(page: Page, client: string, action: string) {
  await press(page, `Actions for ${client}`);
  await page.getByRole("menuitem", { name: action }).click();
}

test("an agency makes clients of its accounts, enters the one in trouble, and deletes it", async ({
  page,
  workspace,
  receiver,
}) => {
  const shared = await workspace.addEndpoint(receiver.url, { for_clients: true, no_retry_statuses: [410] });
  await workspace.ingest(textMessage(BAKERY), textMessage(BIKES));
  const bakery = await workspace.api("POST", "/v1/clients", { name: `Bakery ${MARKUP}`, waba_ids: [] });
  const dialog = page.getByRole("dialog");
  const unassigned = page.getByRole("table", { name: "Accounts with no client" }).getByRole("row");

  await page.goto("/clients");
  await unassigned.filter({ hasText: BAKERY.wabaId }).getByText("Add to a client").click();
  await dialog.getByRole("radio").click();
  await press(page, "Add account");
  await unassigned.filter({ hasText: BIKES.wabaId }).getByText("New client").click();
  await dialog.getByLabel("Name").fill("Harbour Bikes");
  await dialog.getByText("More options").click();
  await press(page, "Add an entry");
  await dialog.getByLabel("Name of entry 1").fill("plan");
  await dialog.getByLabel("Value of entry 1").fill("x".repeat(501));
  await press(page, "Add client");
  await expect(dialog.getByRole("alert")).toContainText("plan: ");
  await dialog.getByLabel("Value of entry 1").fill("gold");
  await press(page, "Add client");
  await expect(dialog).toHaveCount(0);
  await expect(unassigned).toHaveCount(0);
  await choose(page, "Harbour Bikes", "Edit");
  await dialog.getByLabel("External id").fill(" bikes ");
  await press(page, "Save changes");
  await expect(dialog).toHaveCount(0);
  expect((await workspace.api("GET", "/v1/clients")).data).toMatchObject([
    { waba_ids: [BIKES.wabaId], external_id: "bikes", metadata: { plan: "gold" } },
    { waba_ids: [BAKERY.wabaId] },
  ]);

  receiver.onEvent = ({ json }) =>
    json.waba_id === BIKES.wabaId && json.type === "message.inbound" ? 410 : 200;
  await workspace.ingest(textMessage(BAKERY), textMessage(BIKES));
  await expect.poll(() => workspace.api("GET", "/v1/client-health")).toMatchObject({ unhealthy: 1 });
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("region", { name: "Health" })).toContainText(
    "Harbour Bikes has 1 dead delivery",
  );
  await page.getByRole("link", { name: "See clients" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText(/Harbour Bikes.*Needs replay/);
  await expectAccessible(page);

  await page.getByRole("link", { name: /Harbour Bikes/ }).click();
  await expect(barOf(page)).toContainText(`Harbour Bikes, a client of ${workspace.name}`);
  await expect(page.getByRole("navigation", { name: "Main" })).not.toContainText(/Sources|Clients/);
  const inBikes = page.url();
  await press(page, "Dismiss");
  await press(page, "Dismiss 1");
  await expect(page.getByRole("region", { name: "Health" })).not.toContainText("dead");

  await press(page, "Search");
  await page.getByRole("combobox").fill("bakery");
  await expect(page.getByRole("option", { selected: true })).toContainText(bakery.name);
  await page.keyboard.press("Enter");
  await expect(barOf(page)).toContainText(bakery.name);

  await page.goto(`/endpoints/${shared.id}?workspace=${workspace.id}`);
  await page.getByRole("table", { name: "By client" }).getByText("Harbour Bikes").click();
  await expect(page.getByRole("link", { name: "Open the original" })).toHaveAttribute(
    "href",
    `/endpoints/${shared.id}?workspace=${workspace.id}`,
  );
  await expect(page.getByRole("button", { name: /^(Edit|Pause|Verify)/ })).toHaveCount(0);

  await barOf(page).getByRole("link", { name: "All clients" }).click();
  await choose(page, "Harbour Bikes", "Delete client");
  await expect(page.getByRole("button", { name: "Delete and erase" })).toBeDisabled();
  await dialog.getByRole("textbox").fill(" harbour bikes");
  await press(page, "Delete and erase");
  await expect(unassigned.last()).toContainText(BIKES.wabaId);
  await page.goto(inBikes);
  await expect(heading(page, "You have no access to this workspace")).toBeVisible();
});

test.describe(() => {
  test.use({ signedIn: false });

  test("a portal link lets one visitor into one client, and then says whom to ask", async ({
    page,
    product,
    workspace,
  }) => {
    const client = await workspace.api("POST", "/v1/clients", { name: "Bakery", waba_ids: [BAKERY.wabaId] });
    const askAgency = page.getByText(`Ask ${workspace.name} for a new link.`);
    const member = await addMember(product, workspace, "owner");
    await signIn(page.request, member);
    const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
    const statusOfMember = async () => (await fetch(`${product.url}/v1/me`, { headers: { cookie } })).status;

    await page.goto("/clients");
    await choose(page, "Bakery", "Make a portal link");
    await press(page, "Make link");
    const url = await page.getByRole("dialog").locator("code").innerText();
    await press(page, "I have copied the link");

    await page.goto(url.slice(0, -1));
    await expect(heading(page, "This link does not work")).toBeVisible();
    await page.goto(url);
    await expect(page.getByText(`You are signed in as ${member.email}`)).toBeVisible();
    expect(await statusOfMember()).toBe(200);
    await press(page, "Sign out and open the portal");
    await expect(barOf(page)).toContainText(`Bakery, a client of ${workspace.name}Visit ends at`);
    await expect(barOf(page).getByRole("link")).toHaveCount(0);
    await expect(page.getByRole("region", { name: "Get started" })).not.toContainText("source");
    await expectAccessible(page);
    expect(await statusOfMember()).toBe(401);

    await page.goto("/settings/account");
    await expect(page.getByText("This page takes an account")).toBeVisible();
    await page.goto(`/events?workspace=${workspace.id}`);
    await expect(page.getByText("This browser is on a portal visit, which opens only Bakery.")).toBeVisible();
    await page.goto(url);
    await press(page, "Go back in");
    await expect(barOf(page)).toBeVisible();

    await workspace.api("DELETE", `/v1/clients/${client.id}/portal-links`);
    await expect(heading(page, "Your visit has ended")).toBeVisible();
    await expect(askAgency).toBeVisible();
    await page.goto(url);
    await expect(heading(page, "This link has been used")).toBeVisible();
    await expect(askAgency).toBeVisible();
  });
});
