import { administer } from "@/e2e/support/database";
import { changeBody, statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { MARKUP } from "./support/markup";

test("the tail shows events as they come, and holds still while paused", async ({ page, workspace }) => {
  await page.goto("/events");
  await expect(page.getByText("Waiting for the first event")).toBeVisible();
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  const repeated = templateUpdate({ name: "first_one" });
  await workspace.ingest(repeated, repeated);
  await expect(page.getByRole("row", { name: /first_one.*Received 2 times/ })).toBeVisible();

  await page.getByRole("button", { name: "Pause" }).click();
  await workspace.ingest(templateUpdate({ name: "second_one" }));
  await expect(page.getByText("Paused, 1 new in the log")).toBeVisible();
  await expect(page.getByRole("row", { name: /second_one/ })).toHaveCount(0);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("row", { name: /second_one/ })).toBeVisible();
});

test("one box finds an event by any of its names", async ({ page, workspace, receiver }) => {
  await workspace.addEndpoint(receiver.url, { event_types: ["message.inbound"], description: "Chats" });
  await workspace.ingest(
    textMessage({ id: "wamid.Sought==", from: "12025550177", text: MARKUP }),
    statusUpdate({ errorCode: 131047 }),
  );
  const [delivery] = (await workspace.api("GET", "/v1/webhook-deliveries")).data;
  await page.goto("/events?type=message.*");
  const box = page.getByRole("searchbox", { name: "Search events" });
  const rows = page.locator("tbody tr");

  for (const text of [
    delivery.event_id,
    ` ${delivery.id.toLowerCase()} `,
    "wamid.Sought==",
    "+1 (202) 555-0177",
    "#1",
  ]) {
    await box.clear();
    await expect(rows).toHaveCount(2);
    await box.fill(text);
    await expect(rows).toHaveCount(1);
    await expect(rows).toContainText(MARKUP);
  }
  await box.fill("(202) 555-0177");
  await expect(page.getByText("only in full, with its country code")).toBeVisible();
  await box.fill("nobody");
  await expect(page.getByText("No events match")).toBeVisible();
  await page.getByRole("button", { name: "Clear filters" }).click();

  await page.getByRole("button", { name: "Time", exact: true }).click();
  await page.getByLabel("From", { exact: true }).fill("2020-01-01");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Apply range" }).click();
  await expect(page.getByRole("button", { name: "Time: Since Jan 1, 00:00" })).toBeVisible();

  await page.getByRole("row", { name: /message\.status/ }).click();
  const sheet = page.getByRole("dialog");
  await expect(sheet).toContainText(/Meta's error 131047.*template/);
  await expect(sheet).toContainText("Not sent to Chats. The endpoint does not subscribe to this event type.");
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await expect(sheet).toBeHidden();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill(delivery.id);
  await page.getByRole("option", { name: /Inspect the delivery/ }).waitFor();
  await page.keyboard.press("Enter");
  await expect(sheet).toContainText("Delivered at the first attempt");
});

test("the viewer draws little of 3 MB, and keeps a long number's digits", async ({ page, workspace }) => {
  const rows = Array.from({ length: 20_000 }, (_, row) => ({ row, text: "x".repeat(80) }));
  const body = changeBody("brand_new", { id: "LONG", note: "y".repeat(1_000_000), rows }, { time: 1 });
  await workspace.ingest(body.replace('"LONG"', "12345678901234567890123"));
  await page.goto("/events");
  await page.getByRole("row", { name: /meta\.brand_new/ }).click();

  await expect(page.getByRole("group", { name: "Envelope" })).toContainText('"id": 12345678901234567890123');
  await page.getByRole("tab", { name: "Meta's raw body" }).click();
  const raw = page.getByRole("group", { name: "Raw body" });
  await expect(raw).toContainText('"id": 12345678901234567890123');
  expect((await raw.innerText()).length).toBeLessThan(20_000);
  await raw.getByRole("button", { name: "Show more (19,900 left)" }).click();
  await expect(raw.getByRole("button", { name: "Show more (19,800 left)" })).toBeVisible();
});

test("an event past the retention window shows as a stub", async ({ page, product, workspace }) => {
  await workspace.ingest(templateUpdate());
  await administer(
    `UPDATE events SET created_at = created_at - interval '100 days' WHERE workspace_id = '${workspace.id}'`,
    product.databaseUrl,
  );

  await page.goto("/events?q=1");
  await page.getByRole("row", { name: /template.*Erased/ }).click();
  await expect(page.getByRole("dialog")).toContainText("This event's content has been erased");
  await expect(page.getByRole("group", { name: "Envelope" })).toContainText('"data": null');
});
