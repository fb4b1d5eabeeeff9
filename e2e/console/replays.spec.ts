import { bodyOf, changeBody, manyMessages, templateUpdate } from "@/e2e/support/meta-bodies";
import { skipSeqs } from "@/e2e/support/skip-seqs";
import { expect, expectAccessible, test } from "./support/fixtures";

const MESSAGES = { event_types: ["message.inbound"] };

test("an outage, the inspector, a bulk replay and recovery", async ({ page, workspace, receiver }) => {
  const endpoint = await workspace.addEndpoint(receiver.url, MESSAGES);
  receiver.onEvent = { status: 503, body: "Down for repairs" };
  await workspace.ingest(manyMessages(4));
  const dead = async () => (await workspace.api("GET", "/v1/webhook-deliveries?status=dead")).data;
  await expect.poll(dead).toHaveLength(4);
  receiver.onEvent = 200;
  receiver.arrivals.length = 0;

  await page.goto(`/deliveries?delivery=${(await dead()).find(({ event_seq }: any) => event_seq === 3).id}`);
  const inspector = page.getByRole("dialog", { name: /Delivery of/ });
  const dialog = page.getByRole("dialog", { name: "Replay events" });
  await inspector.getByRole("button", { name: "Replay every failure since this one" }).click();
  await expect(dialog.getByLabel("First seq")).toHaveValue("3");
  await expect(dialog.getByRole("button", { name: "Replay 2 events" })).toBeVisible();
  await page.keyboard.press("Escape");
  await inspector.getByRole("button", { name: "Replay now" }).click();
  await expect(page.getByText("The replay was delivered.")).toBeVisible();
  expect(receiver.arrivals).toMatchObject([{ json: { seq: 3 } }]);

  await page.goto(`/deliveries?endpoint_id=${endpoint.id}&status=dead&replay=1`);
  await expect(dialog.getByRole("checkbox", { name: "Dead" })).toBeChecked();
  await expect(dialog.getByRole("status", { name: "Counts" })).toContainText(
    "Matching3Expired0In later parts0",
  );
  await expectAccessible(page);
  await workspace.api("PATCH", `/v1/webhooks/${endpoint.id}`, { status: "disabled" });
  await dialog.getByRole("button", { name: "Replay 3 events" }).press("Enter");
  const progress = dialog.getByRole("status", { name: "Progress" });
  await expect(progress).toContainText("Queued3 queued");
  await workspace.api("PATCH", `/v1/webhooks/${endpoint.id}`, { status: "active" });
  await expect(progress).toContainText("Completed3 delivered");
  expect(receiver.arrivals.map(({ json }) => json.seq).sort()).toEqual([1, 2, 3, 4]);

  await dialog.getByRole("link", { name: "See all replays" }).click();
  await expect(page.getByRole("list", { name: "Replays" })).toContainText("Completed3 events");
  await expectAccessible(page);
});

test("carries on past 10,000, and a replay can be stopped", async ({ page, workspace, receiver }) => {
  // The inbox has nothing to do for these, which keeps the test quick.
  const changes = (count: number) =>
    Array.from({ length: count }, () => JSON.parse(templateUpdate()).entry[0]);
  await workspace.ingest(...[2500, 2500, 2500, 2501].map((count) => bodyOf(...changes(count))));
  const { id } = await workspace.addEndpoint(receiver.url, { event_types: ["template.*"] });
  await workspace.api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });

  await page.goto("/replays");
  await page.getByRole("button", { name: "Replay events" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("There is nothing to replay");
  await dialog.getByLabel("Last seq").fill("soon");
  await expect(dialog.getByRole("alert")).toContainText("Use a whole number");
  await dialog.getByLabel("Last seq").clear();
  await dialog.getByRole("checkbox", { name: "Never sent" }).check();
  await expect(dialog.getByRole("status", { name: "Counts" })).toContainText(
    "Matching10,001Expired0In later parts1",
  );
  await dialog.getByRole("button", { name: "Replay 10,001 events" }).click();
  await expect(dialog).toContainText("10,001 events in this replay");
  await dialog.getByRole("button", { name: "Done" }).click();

  const rows = page.getByRole("list", { name: "Replays" }).getByRole("listitem");
  await expect(rows).toContainText(["Queued1 event ", "Queued10,000 events"]);
  await rows.first().getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Stop the replay" }).click();
  await expect(rows.first()).toContainText("1 cancelled");

  await workspace.becomeRole("viewer");
  await page.goto("/replays?replay=1");
  await expect(rows).toHaveCount(2);
  await expect(page.getByRole("button", { name: /^(Cancel|Replay events)$/ })).toHaveCount(0);
});

test("a range too long to count can be replayed, whether or not anything matches", async ({
  page,
  product,
  workspace,
  receiver,
}) => {
  const { id } = await workspace.addEndpoint(receiver.url, { event_types: ["template.*"] });
  await workspace.ingest(changeBody("account_update", { event: "VERIFIED_ACCOUNT" }));
  await skipSeqs(product.databaseUrl, id, 250_000);
  await workspace.ingest(templateUpdate());
  await expect.poll(() => receiver.arrivals).toHaveLength(1);
  const dialog = page.getByRole("dialog");

  await page.goto(`/deliveries?endpoint_id=${id}&replay=1`);
  await expect(dialog.getByRole("status", { name: "Counts" })).toContainText("Matching0+");
  await expect(dialog).not.toContainText("nothing to replay");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Replay any that match" }).click();
  await expect(dialog).toContainText("1 event in this replayCompleted1 delivered");
  await dialog.getByRole("link", { name: "See all replays" }).click();
  await expect(page.getByRole("list", { name: "Replays" }).getByRole("listitem")).toContainText([
    "1 event to",
    "looked as far as #200000",
    "looked as far as #100000",
  ]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Replay events" }).click();
  await dialog.getByRole("checkbox", { name: "Never sent" }).check();
  await dialog.getByRole("button", { name: "Replay any that match" }).click();
  await expect(dialog).toContainText("There was nothing to replay");
  await expect(dialog.getByRole("alert")).toHaveCount(0);

  // The last call is refused, since its part of the range holds no event with content.
  await page.reload();
  await dialog.getByRole("checkbox", { name: "Never sent" }).check();
  await dialog.getByLabel("Last seq").fill("240000");
  await dialog.getByRole("button", { name: "Replay any that match" }).click();
  await expect(dialog).toContainText("There was nothing to replay");
  await expectAccessible(page);
});
