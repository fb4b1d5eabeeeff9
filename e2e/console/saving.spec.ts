import { templateUpdate } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { everythingKept } from "./support/memory";
import { loseNextAnswer } from "./support/network";

test("a lost answer adds one endpoint, Back keeps its secret, and a double click replays once", async ({
  page,
  workspace,
  receiver,
}) => {
  const dialog = page.getByRole("dialog");
  await workspace.ingest(templateUpdate());
  await page.goto("/replays");
  await page.getByRole("link", { name: "Endpoints", exact: true }).click();
  await page.getByRole("button", { name: "Add endpoint" }).first().click();
  await dialog.getByLabel("URL").fill(receiver.url);
  await loseNextAnswer(page, "**/v1/webhooks");
  await dialog.getByRole("button", { name: "Add endpoint" }).click();
  await expect(dialog).toContainText("Postern did not answer");
  await dialog.getByRole("button", { name: "Add endpoint" }).click();
  const secret = await dialog.getByText(/^whsec_/).innerText();
  expect((await workspace.api("GET", "/v1/webhooks")).data).toHaveLength(1);

  await page.goBack();
  await expect(page.getByRole("dialog", { name: "Store the signing secret first" })).toContainText(secret);
  const asking = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await asking).dismiss();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "I have stored the signing secret" }).click();
  await expect(dialog).toHaveCount(0);
  expect(await everythingKept(page)).not.toContain(secret);

  await page.goto("/deliveries?status=cancelled&replay=1");
  await dialog.getByRole("button", { name: "Replay 1 event" }).evaluate((button: HTMLElement) => {
    button.click();
    button.click();
  });
  await expect(dialog.getByRole("status", { name: "Progress" })).toContainText("1 event in this replay");
  expect((await workspace.api("GET", "/v1/replays")).data).toHaveLength(1);
});

test("an edit leaves alone what changed elsewhere, and asks before replacing it", async ({
  page,
  workspace,
  receiver,
}) => {
  const dialog = page.getByRole("dialog");
  const save = () => dialog.getByRole("button", { name: "Save changes" }).click();
  const { id } = await workspace.addEndpoint(receiver.url, { description: "Orders" });
  const elsewhere = { url: `${receiver.url}/moved`, rate_limit_per_second: 5, description: "Theirs" };
  const mine = "A long description. ".repeat(10).trim();
  await page.goto(`/endpoints/${id}`);
  await page.getByRole("button", { name: "Edit" }).click();
  await workspace.api("PATCH", `/v1/webhooks/${id}`, elsewhere);
  await dialog.getByLabel("Description").fill(mine);
  await save();
  await expect(dialog.getByLabel("Description")).toHaveAccessibleDescription(
    "Changed elsewhere to “Theirs”.",
  );
  expect(await workspace.api("GET", `/v1/webhooks/${id}`)).toMatchObject(elsewhere);
  await save();
  await expect(dialog).toHaveCount(0);
  expect(await workspace.api("GET", `/v1/webhooks/${id}`)).toMatchObject({ ...elsewhere, description: mine });
  await page.setViewportSize({ width: 390, height: 800 });
  expect((await page.getByRole("heading", { name: /^A long description.*…$/ }).boundingBox())!.height).toBe(
    64,
  );

  const path = `/v1/sources/${(await workspace.addSource()).id}`;
  await page.goto("/sources");
  await page.getByRole("button", { name: "Edit" }).click();
  await workspace.api("PATCH", path, { verify_token: "changed-elsewhere" });
  await dialog.getByLabel("Name").fill("Renamed");
  await save();
  await expect(dialog).toHaveCount(0);
  expect(await workspace.api("GET", path)).toMatchObject({
    name: "Renamed",
    verify_token: "changed-elsewhere",
  });
});
