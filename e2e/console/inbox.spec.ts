import type { Page } from "@playwright/test";
import {
  changeBody,
  contactItem,
  messageItem,
  messagesBody,
  numberValue,
  statusUpdate,
  textMessage,
} from "../support/meta-bodies";
import type { Product } from "../support/product";
import { expect, expectAccessible, test } from "./support/fixtures";
import type { Workspace } from "./support/workspace";

const PIXEL = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");
const secondsAgo = (seconds: number) => Math.floor(Date.now() / 1000) - seconds;

/** A number at the stand-in for Meta, whose source has a token. */
async function openNumber(product: Product, workspace: Workspace, templates: object[] = []) {
  const { graph } = product;
  const app = graph.addApp();
  const source = await workspace.addSource({ app_secret: app.secret, access_token: app.accessToken });
  const number = graph.addNumber(graph.addAccount({ templates }));
  return {
    to: { phoneNumberId: number.id, wabaId: number.account.id },
    sent: () => graph.sent.filter(({ phoneNumberId }) => phoneNumberId === number.id),
    async receive(...bodies: string[]) {
      for (const body of bodies) expect(await product.ingest(source, body)).toBe(200);
    },
  };
}

async function openThread(page: Page, name: string) {
  await page.goto("/inbox");
  await page.getByRole("button", { name }).click();
  return page.getByRole("list", { name: "Messages" });
}

test("replies, follows the reply to its failure, and goes on to its deliveries", async ({
  page,
  product,
  workspace,
  receiver,
}) => {
  const { to, sent, receive } = await openNumber(product, workspace);
  await workspace.addEndpoint(receiver.url, { event_types: ["message.outbound"] });
  await receive(textMessage({ ...to, name: "Ada", text: "Is it <b>ready</b>?", timestamp: secondsAgo(60) }));
  const thread = await openThread(page, "Ada");
  await expect(thread).toContainText("Is it <b>ready</b>?");
  await expect(page.getByText(/Window shuts in 23 h/)).toBeVisible();

  await page.getByRole("textbox", { name: "Reply" }).fill("Yes, come by");
  await page.keyboard.press("Enter");
  const reply = thread.getByRole("listitem").filter({ hasText: "Yes, come by" });
  await expect(reply).toContainText("Accepted by Meta");
  await expect(page.getByRole("textbox", { name: "Reply" })).toHaveValue("");
  expect(sent()).toMatchObject([{ body: { to: "+12025550142", text: { body: "Yes, come by" } } }]);

  await receive(statusUpdate({ ...to, id: sent()[0].wamid, errorCode: 131026, timestamp: secondsAgo(0) }));
  await expect(reply).toContainText("Failed");
  await expectAccessible(page);
  await reply.getByRole("button", { name: "Message details" }).click();
  await expect(page.getByRole("region", { name: "Timeline" })).toContainText("Meta's code 131026");
  await expectAccessible(page);
  await page.getByRole("link", { name: "See their deliveries" }).click();
  await expect(page.getByRole("row", { name: /message\.outbound/ })).toBeVisible();
});

test("offers approved templates once the window has shut, and warns when an outcome is unknown", async ({
  page,
  product,
  workspace,
}) => {
  const components = [{ type: "BODY", text: "Order {{1}} is ready." }];
  const { to, sent, receive } = await openNumber(product, workspace, [
    { name: "order_ready", language: "en", status: "APPROVED", components },
    { name: "promotion", language: "en", status: "REJECTED", components },
  ]);
  await receive(textMessage({ ...to, name: "Ada", timestamp: secondsAgo(25 * 3600) }));
  const thread = await openThread(page, "Ada");
  await expect(page.getByRole("option")).toHaveText(["Choose a template", "order_ready (en)"]);
  await page.getByLabel("Template", { exact: true }).selectOption("order_ready (en)");
  await page.getByLabel("Body {{1}}").fill("4417");
  await expect(page.getByText("Order 4417 is ready.")).toBeVisible();

  product.graph.fail(`POST /${to.phoneNumberId}/messages`, "drop");
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByText("the message may have been sent")).toBeVisible();
  await page.getByRole("button", { name: "Send anyway" }).click();
  await expect(thread).toContainText("Template order_ready");
  expect(sent().at(-1)?.body.template).toMatchObject({ components: [{ parameters: [{ text: "4417" }] }] });
});

test("shows each kind of message, and a viewer no controls", async ({ page, product, workspace }) => {
  const { to, receive } = await openNumber(product, workspace);
  const messages = [
    { id: "wamid.first", text: { body: "Friday" } },
    {
      type: "edit",
      edit: { original_message_id: "wamid.first", message: { type: "text", text: { body: "Saturday" } } },
    },
    { type: "image", image: { id: product.graph.addMedia(PIXEL, "image/gif"), caption: "The door" } },
    { type: "location", location: { latitude: 38.5, longitude: -77.25, name: "Home" } },
    { type: "button", button: { text: "Confirm" } },
    { type: "reaction", reaction: { message_id: "wamid.echo", emoji: "👍" } },
  ].map((members, index) => ({ ...messageItem({ timestamp: secondsAgo(60 - index) }), ...members }));
  const echo = {
    ...messageItem({ id: "wamid.echo", text: "See you", timestamp: secondsAgo(9) }),
    to: "12025550142",
  };
  await receive(
    messagesBody({ contacts: [contactItem({ name: "Ada" })], messages }, to),
    changeBody("smb_message_echoes", numberValue({ message_echoes: [echo] }, to.phoneNumberId), to),
  );
  await workspace.becomeRole("viewer");
  await page.setViewportSize({ width: 390, height: 800 });
  const thread = await openThread(page, "Ada");
  await expect(thread.getByRole("listitem")).toContainText([
    /Saturday.*Edited/,
    "The door",
    /Home.*38\.5, -77\.25/,
    "Confirm",
    /See you.*From the phone.*👍/,
  ]);
  await expect(thread.getByRole("img", { name: "Photo" })).toHaveJSProperty("naturalWidth", 1);
  await expect(page.getByRole("button", { name: /^(Send|Resolve|More actions)$/ })).toHaveCount(0);
  await page.getByRole("button", { name: "Back to the list" }).click();
  await expect(page.getByRole("searchbox")).toBeVisible();
});

test("searches, resolves, reopens and erases", async ({ page, workspace }) => {
  await workspace.ingest(textMessage({ name: "Ada" }), textMessage({ from: "442079460958", name: "Émile" }));
  await page.goto("/inbox");
  const rows = page.getByRole("list", { name: "Conversations" }).getByRole("button");
  await expect(rows).toHaveCount(2);
  await page.getByRole("searchbox").fill("020 7946");
  await expect(rows).toContainText(["Émile"]);
  await expect(rows).toHaveCount(1);
  await rows.click();
  await page.getByRole("button", { name: "Resolve", exact: true }).click();
  await expect(rows).toContainText("Resolved");
  await page.getByRole("button", { name: "Reopen" }).click();
  await expect(rows).not.toContainText("Resolved");

  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: "Erase contact" }).click();
  await page.getByRole("button", { name: "Erase for good" }).click();
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(rows).toHaveText([/Ada/]);
});
