import { administer } from "@/e2e/support/database";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";

test("first run, to the first delivery", async ({ page, product, workspace, receiver }) => {
  const checklist = page.getByRole("region", { name: "Get started" });
  const dialog = page.getByRole("dialog");
  await page.goto("/");
  await expect(checklist).toContainText("0 of 5 done");
  await expect(page.getByText("Mail is not set up")).toBeVisible();

  await checklist.getByRole("button", { name: "Add source" }).click();
  await dialog.getByLabel("Name").fill("Shop");
  await dialog.getByLabel("App secret").fill("the-app-secret");
  await dialog.getByRole("button", { name: "Add source" }).click();
  await expect(checklist).toContainText("Meta cannot reach this address");
  await expectAccessible(page);

  const [source] = (await workspace.api("GET", "/v1/sources")).data;
  await expect(checklist).toContainText(source.ingest_url);
  await fetch(
    `${source.ingest_url}?hub.mode=subscribe&hub.challenge=1&hub.verify_token=${source.verify_token}`,
  );
  await product.ingest({ id: source.id, secret: "the-app-secret" }, templateUpdate());
  await expect(checklist).toContainText("3 of 5 done");

  await checklist.getByRole("button", { name: "Add endpoint" }).click();
  await dialog.getByLabel("URL").fill(receiver.url);
  await dialog.getByRole("button", { name: "Add endpoint" }).click();
  await dialog.getByRole("checkbox", { name: "I have stored the secret" }).check();
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(checklist).toContainText("4 of 5 done");

  await checklist.getByRole("button", { name: "Send a sample event" }).click();
  await dialog.getByRole("button", { name: "Send sample" }).click();
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(page.getByText("All is well")).toBeVisible();
  await expect(checklist).toBeHidden();
  expect(receiver.arrivals[0]!.json).toMatchObject({ type: "message.inbound", test: true });
});

test("an outage: what is wrong, what to press, and the ledger after a replay", async ({
  page,
  workspace,
  receiver,
}) => {
  const health = page.getByRole("region", { name: "Health" });
  const figure = (label: string) =>
    page.getByRole("region", { name: "Ledger" }).getByRole("link", { name: label });
  const { id } = await workspace.addEndpoint(receiver.url, { description: "<b>Orders</b>" });
  receiver.onEvent = 413;
  await workspace.ingest(...Array.from({ length: 6 }, () => templateUpdate()));

  await page.goto("/?range=1h");
  await expect(health).toContainText("1 endpoint is failing, but every event is stored.");
  await expect(health).toContainText("The receiver answered 413. Raise the receiver's body limit");
  await expect(health).toContainText("6 deliveries to <b>Orders</b> are dead");
  await expect(health.getByRole("link", { name: "Replay" })).toHaveAttribute(
    "href",
    `/deliveries?endpoint_id=${id}&status=dead&resolution=open&replay=1&workspace=${workspace.id}`,
  );
  await expect(figure("Received 6")).toBeVisible();
  await expect(figure("Dead 6")).toBeVisible();
  await expectAccessible(page);

  await page
    .getByRole("figure", { name: "Failed attempts" })
    .locator(".recharts-bar-rectangle path")
    .first()
    .click();
  await expect(page).toHaveURL(/\/deliveries\?.*from=.+&to=.+/);
  await page.goBack();

  receiver.onEvent = 200;
  await workspace.api("POST", `/v1/webhooks/${id}/replay`, { status: "dead" });
  await expect(health).toContainText("All is well");
  await expect(figure("Delivered 6")).toContainText("6 by replay");
  await figure("Dead 0").click();
  await expect(page.getByText("No deliveries match")).toBeVisible();

  await page.goto(`/endpoints/${id}`);
  await expect(page.getByRole("region", { name: "Failed attempts" })).toContainText("most often 413");
});

test("dead deliveries are dismissed as counted, and not by a viewer", async ({
  page,
  workspace,
  receiver,
}) => {
  const health = page.getByRole("region", { name: "Health" });
  await workspace.addEndpoint(receiver.url);
  receiver.onEvent = 500;
  await workspace.ingest(templateUpdate());
  await workspace.becomeRole("viewer");
  await page.goto("/");
  await expect(health.getByRole("link", { name: "See them" })).toBeVisible();
  await expect(health.getByRole("button")).toHaveCount(0);

  await workspace.becomeRole("operator");
  await page.reload();
  await health.getByRole("button", { name: "Dismiss" }).click();
  await workspace.ingest(templateUpdate());
  await expect(page.getByText(/2 deliveries to .* are dead/)).toBeVisible();
  await page.getByRole("button", { name: "Dismiss 1" }).click();
  await expect(page.getByRole("dialog")).toContainText("Nothing was dismissed, because 2 are dead by now.");
  await page.getByRole("button", { name: "Dismiss 2" }).click();
  await expect(page.getByText("are dead")).toHaveCount(0);
  await expect(health).not.toContainText("All is well");
  await expect(health).toContainText("The receiver answered 500.");
});

test("after a leap of the clock, an owner lets the purge go on", async ({ page, product }) => {
  const health = page.getByRole("region", { name: "Health" });
  // The worker writes the record under the same lock.
  const trust = (time: string) =>
    administer(
      `SELECT pg_advisory_xact_lock(hashtextextended('clock record', 0)); UPDATE clock_record SET trusted_at = ${time}`,
      product.databaseUrl,
    );
  await trust("now() - interval '40 days'");
  try {
    await page.goto("/");
    await expect(health).toContainText("The clock has leapt ahead, so the purge waits");
    await expectAccessible(page);
    await health.getByRole("button", { name: "The clock is right" }).click();
    await page
      .getByRole("dialog", { name: "Let the purge go on?" })
      .getByRole("button", { name: "Go on" })
      .click();
    await expect(health).toContainText("ready for its first source");
  } finally {
    await trust("now()");
  }
});
