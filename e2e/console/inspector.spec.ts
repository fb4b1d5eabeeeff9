import { templateUpdate } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { MARKUP } from "./support/markup";

test("the inspector explains a delivery, attempt by attempt", async ({ page, workspace, receiver }) => {
  const flaky = await workspace.addEndpoint(receiver.url, { description: "Flaky" });
  await workspace.addEndpoint(`${receiver.url}/sound`, { description: "Sound" });
  receiver.onEvent = ({ path, headers }) =>
    path === "/hook" && headers["x-whabuzz-attempt"] === "1"
      ? { status: 413, headers: { "x-why": "too large" }, body: MARKUP }
      : 200;
  await workspace.ingest(templateUpdate({ name: MARKUP }));

  await page.goto(`/deliveries?endpoint_id=${flaky.id}`);
  await page.getByRole("row", { name: /Flaky/ }).click();
  const sheet = page.getByRole("dialog");
  await expect(sheet).toContainText("Delivered after 2 attempts");
  await expect(sheet.getByRole("radio", { name: "Attempt 2" })).toBeChecked();
  await sheet.getByRole("radio", { name: "Attempt 1" }).click();
  await expect(sheet).toContainText("set include_raw to false");
  await expect(sheet.getByRole("group", { name: "Response body" })).toHaveText(MARKUP);
  await expect(sheet.getByRole("group", { name: "Response headers" })).toContainText("x-why: too large");
  await expectAccessible(page);

  const sent = receiver.arrivals.find(({ path }) => path === "/hook")!;
  await sheet.getByRole("tab", { name: "Request" }).click();
  await expect(sheet.getByRole("group", { name: "Request headers" })).toContainText(
    String(sent.headers["x-whabuzz-signature"]),
  );
  await expect(sheet.getByRole("group", { name: "Request body" })).toContainText(JSON.stringify(MARKUP));
  await sheet.getByRole("button", { name: "Copy as curl" }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toContain(sent.text.replaceAll("'", `'\\''`));

  await sheet.getByRole("row", { name: /Sound/ }).click();
  await expect(sheet).toContainText("Delivered at the first attempt");
  await page.reload();
  await expect(sheet.getByRole("link", { name: "Sound" })).toBeVisible();
});

test("a failing delivery shows when it will be tried again and given up", async ({
  page,
  workspace,
  receiver,
}) => {
  await workspace.addEndpoint(receiver.url);
  receiver.onEvent = ({ headers }) => (headers["x-whabuzz-attempt"] === "1" ? 500 : "hang");
  await workspace.ingest(templateUpdate());
  const [{ id }] = (await workspace.api("GET", "/v1/webhook-deliveries")).data;
  const path = `/v1/webhook-deliveries/${id}`;
  let json: any;
  await expect.poll(async () => (json = await workspace.api("GET", path)).status).toBe("failed");
  // The shared product gives up within seconds, so the page is held at that moment.
  await page.route(`**${path}`, (route) => route.fulfill({ json }));

  await page.goto(`/deliveries?delivery=${id}`);
  const sheet = page.getByRole("dialog");
  const timeOf = (label: RegExp) => sheet.getByText(label).locator("~ time").last();
  await expect(timeOf(/: attempt 2/)).toHaveAttribute("datetime", json.next_attempt_at);
  await expect(timeOf(/Given up unless delivered/)).toHaveAttribute("datetime", json.dies_at);

  await receiver.stop();
  await page.unrouteAll();
  await expect(sheet).toContainText(/Given up after \d attempts/);
});

test("the keys step through the list, across pages too", async ({ page, workspace, receiver }) => {
  await workspace.addEndpoint(receiver.url);
  await workspace.ingest(...Array.from({ length: 51 }, () => templateUpdate()));
  await page.goto("/deliveries");
  const sheet = page.getByRole("dialog");

  await page.getByRole("row", { name: / #3 / }).getByRole("button").press("Enter");
  for (const [key, seq] of [
    ["ArrowDown", 2],
    ["j", 1],
    ["ArrowUp", 2],
  ] as const) {
    await sheet.press(key);
    await expect(sheet.getByText(`#${seq}`, { exact: true })).toBeVisible();
  }
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/\/deliveries\?workspace=[\w-]+$/);

  await page.getByRole("button", { name: "Status", exact: true }).click();
  await page.getByRole("checkbox", { name: "Dead" }).click();
  await expect(page.getByText("No deliveries match")).toBeVisible();
  await expect(page).toHaveURL(/status=dead/);
});
