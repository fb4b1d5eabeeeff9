import { PHONE_NUMBER_ID, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { checkTimestamped } from "@/lib/base/signing/timestamped-signature";
import { expect, expectAccessible, test } from "./support/fixtures";
import { tabTo } from "./support/keyboard";
import { MARKUP } from "./support/markup";
import { everythingKept } from "./support/memory";

test("by keyboard alone: a failed ping, the secret, a fix, verified", async ({ page, receiver }) => {
  const { keyboard } = page;
  const press = async (role: "button" | "checkbox", name: string) => {
    await tabTo(page.getByRole(role, { name }));
    await keyboard.press("Space");
  };
  receiver.onPing = { status: 401, body: MARKUP };
  await page.goto("/endpoints");
  await press("button", "Add endpoint");
  await expect(page.getByLabel("URL")).toBeFocused();
  await keyboard.insertText(`  ${receiver.url} `);
  await keyboard.press("Enter");

  const reveal = page.getByRole("dialog", { name: "Store the signing secret" });
  await expect(reveal).toContainText("The receiver answered 401.");
  await expect(reveal).toContainText("Likely fix: Check that the receiver has this endpoint's secret");
  await expect(reveal.getByRole("group", { name: "Response body" })).toHaveText(MARKUP);
  await expect(reveal.getByRole("button", { name: "Done" })).toBeDisabled();
  await keyboard.press("Escape");
  await expectAccessible(page);
  await press("button", "Copy signing secret");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^whsec_/);
  const secret = await page.evaluate(() => navigator.clipboard.readText());
  expect(await everythingKept(page)).toContain(secret);
  await press("checkbox", "I have stored the secret");
  await press("button", "Done");

  await expect(page.getByText("Not verified")).toBeVisible();
  await expect(page).toHaveURL(/\/endpoints\/[\w-]{36}\?workspace=/);
  expect(await everythingKept(page)).not.toContain(secret);
  await press("button", "Pause");
  await expect(page.getByText("Nothing is sent to it.")).toBeVisible();
  await expect(page.getByText("no deliveries collect for it")).toBeVisible();
  await press("button", "Resume");
  await expect(page.getByText("Not verified")).toBeVisible();

  receiver.onPing = ({ headers, text, json }) =>
    checkTimestamped(String(headers["x-whabuzz-signature"]), Buffer.from(text), secret, new Date()) ===
    "valid"
      ? { status: 200, body: json.challenge }
      : 401;
  await press("button", "Verify again");
  await expect(page.getByText("Active", { exact: true })).toBeVisible();
});

test("the form puts each refusal at its field, and saves every option", async ({
  page,
  workspace,
  receiver,
}) => {
  await workspace.ingest(textMessage());
  await expect.poll(async () => (await workspace.api("GET", "/v1/connections")).data).toHaveLength(1);
  await page.goto("/endpoints?add=1");
  await page.getByLabel("URL").fill("ftp://127.0.0.1/hook");
  await page.getByLabel("Description").fill(MARKUP);
  await page.getByRole("radio", { name: "Chosen events" }).click();
  const add = () => page.getByRole("dialog").getByRole("button", { name: "Add endpoint" }).click();
  const numbers = page.getByRole("textbox", { name: "Phone numbers" });
  await page.getByLabel("Format").selectOption("meta");
  await page.getByRole("checkbox", { name: "contact.created" }).check();
  await page.getByText("More options").click();
  await numbers.fill("+1 202-555-0199");
  await add();
  await expect(page.getByRole("group", { name: "Events", exact: true })).toContainText(
    "only what came from Meta, and",
  );
  await expect(numbers).toHaveAccessibleDescription(
    /^\+1 202-555-0199 is not one of this workspace's numbers/,
  );

  await page.getByLabel("Format").selectOption("whabuzz");
  await page.getByRole("checkbox", { name: "contact.created" }).uncheck();
  await page.getByRole("checkbox", { name: "Templates" }).check();
  await page.getByRole("checkbox", { name: "message.status" }).check();
  await numbers.fill(" +1 202-555-0100, 1066 ");
  await expect(page.getByRole("checkbox", { name: "+12025550100" })).toBeChecked();
  await expect(page.getByText("Not known in this workspace: 1066.")).toBeVisible();
  await page.getByLabel("Custom headers").fill("Host: elsewhere");
  await page.getByLabel("Requests at once").fill("many");
  await add();

  await expect(page.getByLabel("URL")).toHaveAccessibleDescription(/https/);
  await expect(page.getByLabel("Custom headers")).toHaveAccessibleDescription(/^Host: Postern sets/);
  await expect(page.getByLabel("Requests at once")).toHaveAccessibleDescription(/whole number/);
  await expectAccessible(page);

  await page.getByLabel("URL").fill(receiver.url);
  await page.getByLabel("Custom headers").fill("Authorization: Bearer a:b\r\n");
  await page.getByLabel("Requests at once").fill("4");
  await add();
  await page.getByLabel("I have stored the secret").check();
  await page.getByRole("button", { name: "Done" }).click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  expect(receiver.pings[0]!.headers.authorization).toBe("Bearer a:b");
  expect((await workspace.api("GET", "/v1/webhooks")).data).toMatchObject([
    {
      event_types: ["template.*", "message.status"],
      phone_number_ids: [PHONE_NUMBER_ID, "1066"],
      include_raw: false,
      max_concurrency: 4,
    },
  ]);
});

test("an endpoint is paused, moved, tested, rotated and deleted", async ({ page, workspace, receiver }) => {
  const { id } = await workspace.addEndpoint(receiver.url, { headers: { "X-Token": "kept" } });
  const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
  await page.goto(`/endpoints/${id}`);

  await click("Pause");
  await expect(page.getByText("Nothing is sent, and nothing is lost")).toBeVisible();
  await workspace.ingest(templateUpdate());
  await page.getByRole("link", { name: /^Backlog/ }).click();
  await expect(page.getByText("1 delivery is waiting for it.")).toBeVisible();
  await page.getByRole("link", { name: "Open the endpoint" }).click();
  await click("Resume");
  await expect.poll(() => receiver.arrivals).toHaveLength(1);
  await click("Edit");
  await page.getByLabel("URL").fill(`${receiver.url}/moved`);
  await click("Save changes");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("/hook/moved");
  await expect(page.getByText("Active", { exact: true })).toBeVisible();

  receiver.onEvent = 413;
  await click("Send test");
  await click("Send test");
  await expect(page.getByRole("dialog")).toContainText("Raise the receiver's body limit");
  expect(receiver.arrivals[1]).toMatchObject({ path: "/hook/moved", headers: { "x-token": "kept" } });
  await click("Done");

  await click("More actions");
  await page.getByRole("menuitem", { name: "Rotate secret" }).click();
  await page.getByLabel("Keep signing").selectOption("1");
  await click("Rotate secret");
  const secret = await page.getByText(/^whsec_/).innerText();
  await page.getByLabel("I have stored the secret").check();
  await click("Done");
  await expect(page.getByText(/The old one stops in 59 min/)).toBeVisible();
  expect(await everythingKept(page)).not.toContain(secret);

  await click("Edit");
  await page.getByLabel("Format").selectOption("standard");
  await expect(page.getByRole("dialog")).toContainText("The signing secret is replaced");
  await page.getByText("More options").click();
  await page.getByLabel("Custom headers").fill("X-Renamed: ********");
  await click("Save changes");
  await expect(page.getByLabel("Custom headers")).toHaveAccessibleDescription(
    /^X-Renamed: No value is stored/,
  );
  await expectAccessible(page);
  await page.getByLabel("Custom headers").fill("X-Token: ********");
  await click("Save changes");
  await page.getByLabel("I have stored the secret").check();
  await click("Done");
  await workspace.api("POST", `/v1/webhooks/${id}/test`);
  expect(receiver.arrivals.at(-1)!.headers).toMatchObject({
    "x-token": "kept",
    "x-whabuzz-signature": expect.any(String),
    "webhook-signature": expect.any(String),
  });

  await click("More actions");
  await page.getByRole("menuitem", { name: "Delete endpoint" }).click();
  await click("Delete endpoint");
  await expect(page.getByText("No endpoints yet")).toBeVisible();
  await page.goto(`/endpoints/${id}`);
  await expect(page.getByText("This endpoint has been deleted")).toBeVisible();
  await expectAccessible(page);
});

test("an open circuit is explained, and so is a receiver that has been mended", async ({
  page,
  workspace,
  receiver,
}) => {
  const description = "Orders for the warehouse in Rotterdam, which Jo looks after. ".repeat(16).trim();
  const { id } = await workspace.addEndpoint(receiver.url, { description });
  receiver.onEvent = 503;
  await workspace.ingest(...Array.from({ length: 5 }, () => templateUpdate()));
  await page.goto(`/endpoints/${id}`);

  await expect(page.getByText(/The circuit is open after \d+ failures in a row/)).toBeVisible();
  await page.getByRole("link", { name: "See the failures" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Deliveries");
  await expect(page.getByRole("row", { name: /HTTP 503/ }).first()).toBeVisible();
  await expect(page.getByRole("row", { name: /^Dead/ })).toHaveCount(5);

  await page.goBack();
  await expectAccessible(page);
  receiver.onEvent = 200;
  await page.getByRole("button", { name: "Verify again" }).first().click();
  await expect(page.getByText("The receiver answers again")).toBeVisible();
  await page.goto("/");
  const health = page.getByRole("region", { name: "Health" });
  await expect(health).toContainText(`${description.slice(0, 59)}… answers again`);
  await expect(health).not.toContainText("is failing");
});
