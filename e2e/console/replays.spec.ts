import { administer } from "@/e2e/support/database";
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
  await expect(dialog.getByRole("status", { name: "Counts" })).toContainText("Matching3Expired0");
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

  await page.goto("/events");
  await expect(page.getByRole("row", { name: /1 recovered/ })).toHaveCount(4);
  await page.goto("/deliveries?status=dead");
  await expect(page.getByRole("row", { name: /^Recovered/ })).toHaveCount(4);
  await page.getByRole("row", { name: / #1 / }).click();
  await expect(inspector).toContainText("Recovered by a replay");
  await expectAccessible(page);

  await workspace.api("DELETE", `/v1/webhooks/${endpoint.id}`);
  await expect(inspector).toContainText("No replay is possible: the endpoint has been deleted.");
  await expect(inspector.getByRole("button", { name: /^Replay/ })).toHaveCount(0);
  await page.goto(`/deliveries?endpoint_id=${endpoint.id}&status=dead&replay=1`);
  await expect(dialog.getByLabel("Endpoint")).toHaveAccessibleDescription(/has been deleted/);
  await expect(dialog.getByRole("button", { name: "Replay" })).toBeDisabled();
});

test("a replay sends what it counted, or asks again", async ({ page, product, workspace, receiver }) => {
  const dialog = page.getByRole("dialog");
  const { id } = await workspace.addEndpoint(receiver.url, MESSAGES);
  const count = async (query: string) =>
    (await workspace.api("GET", `/v1/webhook-deliveries?${query}`)).data.length;
  await workspace.api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
  await workspace.ingest(manyMessages(2));
  const { replay_id } = await workspace.api("POST", `/v1/webhooks/${id}/replay`, { from_seq: 2 });

  await page.setViewportSize({ width: 390, height: 660 });
  await page.goto("/deliveries?range=24h&replay=1");
  await expect(dialog).toContainText("The times now mean when an event arrived");
  await expect(dialog.getByText("every event in the range is sent, delivered or not")).toBeInViewport({
    ratio: 1,
  });
  const confirm = (label: string) => dialog.getByRole("button", { name: label, exact: true });
  await expect(confirm("Replay 1 event")).toBeInViewport();
  await expectAccessible(page);

  const before = dialog.getByLabel("Arrived before", { exact: true });
  await before.pressSequentially("12");
  await expect(before).toHaveAccessibleDescription("Finish the date, or clear it.");
  await expect(confirm("Replay")).toBeDisabled();
  await before.fill("2999-01-01");
  await dialog.getByLabel("Arrived from: time of day").clear();
  await dialog.getByLabel("Arrived from", { exact: true }).fill("2998-01-01");
  await expect(dialog).toContainText("There is nothing to replay");
  await dialog.getByLabel("Arrived from", { exact: true }).clear();
  await expect(confirm("Replay 1 event")).toBeEnabled();

  // The second event is no longer left out as being on its way.
  await workspace.api("POST", `/v1/replays/${replay_id}/cancel`);
  await confirm("Replay 1 event").click();
  await expect(dialog).toContainText("Nothing was sent, because more events match by now.");
  await expect(confirm("Replay 2 events")).toBeEnabled();
  await workspace.ingest(manyMessages(3));
  await confirm("Replay 2 events").click();
  await expect(dialog).toContainText("2 events in this replay");
  expect(await count("is_replay=true&status=pending")).toBe(2);

  await administer(
    `UPDATE events SET created_at = created_at - interval '100 days' WHERE workspace_id = '${workspace.id}'`,
    product.databaseUrl,
  );
  const [delivery] = (await workspace.api("GET", "/v1/webhook-deliveries")).data;
  await page.goto(`/deliveries?delivery=${delivery.id}`);
  await expect(dialog).toContainText(
    "No replay is possible: the event's content has expired or been erased.",
  );
});

test("over 10,000 events are one replay, which can be stopped", async ({ page, workspace, receiver }) => {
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
  await expect(dialog.getByRole("status", { name: "Counts" })).toContainText("Matching10,001Expired0");
  await dialog.getByRole("button", { name: "Replay 10,001 events" }).click();
  await expect(dialog).toContainText("10,001 events in this replay");
  await dialog.getByRole("button", { name: "Done" }).click();

  const rows = page.getByRole("list", { name: "Replays" }).getByRole("listitem");
  await expect(rows).toContainText(["Queued10,001 events"]);
  await rows.first().getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Stop the replay" }).click();
  await expect(rows.first()).toContainText(/^Cancelled.*10,001 cancelled/);

  await workspace.becomeRole("viewer");
  await page.goto("/replays?replay=1");
  await expect(rows).toHaveCount(1);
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
  await expect(page.getByRole("list", { name: "Replays" }).getByRole("listitem")).toHaveText([/1 event to/]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Replay events" }).click();
  await dialog.getByRole("checkbox", { name: "Never sent" }).check();
  await dialog.getByRole("button", { name: "Replay any that match" }).click();
  await expect(dialog).toContainText("There was nothing to replay");
  await expect(dialog.getByRole("alert")).toHaveCount(0);

  // The last part of this range holds no event with content.
  await page.reload();
  await dialog.getByRole("checkbox", { name: "Never sent" }).check();
  await dialog.getByLabel("Last seq").fill("240000");
  await dialog.getByRole("button", { name: "Replay any that match" }).click();
  await expect(dialog).toContainText("There was nothing to replay");
  await expectAccessible(page);
});
