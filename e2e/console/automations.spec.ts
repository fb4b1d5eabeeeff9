import { openWindow } from "@/cli/demo/meta-stand-in/windows";
import { CUSTOMER_WA_ID, textMessage } from "../support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";

test("a ready-made rule is previewed, saved, and answers once, which its runs and the inbox show", async ({
  page,
  product,
  workspace,
}) => {
  const { graph } = product;
  const app = graph.addApp();
  const source = await workspace.addSource({ app_secret: app.secret, access_token: app.accessToken });
  const number = graph.addNumber(graph.addAccount());
  openWindow(number, CUSTOMER_WA_ID);
  const to = {
    phoneNumberId: number.id,
    wabaId: number.account.id,
    timestamp: Math.floor(Date.now() / 1000),
  };
  const write = (text: string) => product.ingest(source, textMessage({ ...to, name: "Ada", text }));
  await write("Price?");
  await expect.poll(async () => (await workspace.api("GET", "/v1/conversations")).data).toHaveLength(1);

  await page.goto("/automations");
  await page.getByRole("button", { name: "Answer a keyword" }).click();
  const form = page.getByRole("dialog");
  const preview = form.getByRole("region", { name: "Preview" });
  await expect(preview).toContainText("filter does not match");
  await form.getByRole("textbox", { name: "Keywords" }).fill("price, cost");
  await form.getByRole("textbox", { name: "Words of the reply" }).fill("It is <b>ten</b>");
  await expect(preview).toContainText("Reply: “It is <b>ten</b>”");

  await form.getByRole("combobox", { name: "When it runs" }).selectOption("open");
  await form.getByRole("textbox", { name: "Closes" }).fill("late");
  await form.getByRole("button", { name: "Save automation" }).click();
  await expect(form.getByRole("group", { name: "Hours" })).toContainText("Use a time of the 24-hour clock");
  await expectAccessible(page);
  await form.getByRole("combobox", { name: "When it runs" }).selectOption("");
  await form.getByRole("button", { name: "Save automation" }).click();
  await expect(page.getByRole("row", { name: /that say price, cost/ })).toContainText("On");

  await write("COST");
  await write("price");
  const runs = page.getByRole("list", { name: "Runs" }).getByRole("listitem");
  await expect(runs).toHaveText([/Skipped.*within its cooldown/, /Completed.*Replied/]);
  await expectAccessible(page);

  await page.getByRole("button", { name: /that say price, cost/ }).click();
  await form.getByRole("switch", { name: "On" }).click();
  await form.getByRole("button", { name: "Save automation" }).click();
  await expect(page.getByRole("row", { name: /that say price, cost/ })).toContainText("Off");

  await runs.last().getByRole("link", { name: "Conversation" }).click();
  const thread = page.getByRole("list", { name: "Messages" }).getByRole("listitem");
  await expect(thread.filter({ hasText: "It is <b>ten</b>" })).toContainText("Automatic reply");
});
