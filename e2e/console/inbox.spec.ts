import { json } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { TEMPLATES } from "@/cli/demo/templates";
import { administer } from "../support/database";
import {
  changeBody,
  contactItem,
  messageItem,
  messagesBody,
  numberValue,
  statusUpdate,
  textMessage,
} from "../support/meta-bodies";
import { said } from "../support/people-bodies";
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
    account: number.account,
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
  await page.getByRole("button", { name: "Send template" }).click();
  await expect(page.getByText("the message may have been sent")).toBeVisible();
  await page.reload();
  await page.getByRole("button", { name: "Send anyway" }).click();
  await expect(thread).toContainText("Order 4417 is ready.");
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
    { text: { body: "Pass it on" }, context: { frequently_forwarded: true } },
    {
      text: { body: "In red?" },
      context: { id: "wamid.x", referred_product: { product_retailer_id: "lamp" } },
    },
    {
      type: "interactive",
      interactive: { nfm_reply: { response_json: '{"order_no":12345678901234567891}' } },
    },
    {
      type: "document",
      document: { id: product.graph.addMedia(PIXEL, "application/pdf"), filename: "new.pdf" },
    },
    { type: "document", document: { id: "404", filename: "old.pdf" } },
    { type: "sticker", sticker: { id: "404" } },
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
    /Forwarded many times.*Pass it on/,
    /About the product lamp.*In red/,
    "Order no: 12345678901234567891",
    /See you.*From the phone.*👍/,
  ]);
  await expect(thread).toContainText("Sticker could not be loaded. Meta has no such file");
  await thread.getByRole("link", { name: "old.pdf" }).click();
  await expect(thread).toContainText("old.pdf could not be loaded. Meta has no such file");
  const download = page.waitForEvent("download");
  await thread.getByRole("link", { name: "new.pdf" }).click();
  expect((await download).suggestedFilename()).toBe("new.pdf");
  await thread.getByText("The door").scrollIntoViewIfNeeded();
  await expect(thread.getByRole("img", { name: "Photo" })).toHaveJSProperty("naturalWidth", 1);
  await expect(page.getByRole("button", { name: /^(Send|Resolve)$/ })).toHaveCount(0);
  await page.getByRole("button", { name: "More actions" }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Export their data"]);
  await page.keyboard.press("Escape");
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

test("finds names in plain letters, a group, and someone who only wrote in it", async ({
  page,
  workspace,
}) => {
  const names = { soren: "Søren", lukasz: "Łukasz", weiss: "Weiß", yildiz: "Yıldız", brien: "O'Brien" };
  const group = {
    group_id: "1@g.us",
    type: "group_create",
    subject: "Sunday bakers",
    timestamp: secondsAgo(9),
  };
  await workspace.ingest(
    ...Object.values(names).map((name, index) => textMessage({ name, from: `1202555011${index}` })),
    changeBody("group_lifecycle_update", numberValue({ groups: [group] })),
    said({ waId: "12025550170", name: "Grace" }, { group_id: group.group_id }),
    said({ waId: "12025550171", name: "Søren Berg" }, { group_id: group.group_id }),
  );
  await page.goto("/inbox");
  const rows = page.getByRole("list", { name: "Conversations" }).getByRole("button");
  for (const [typed, name] of Object.entries({ ...names, bakers: group.subject })) {
    await page.getByRole("searchbox").fill(typed);
    await expect(rows).toHaveText([new RegExp(`^${name}`)]);
  }
  await rows.click();
  const thread = page.getByRole("list", { name: "Messages" });
  await expect(thread).toContainText("From Søren Berg");

  await page.getByRole("searchbox").fill("soren");
  const others = page.getByRole("region", { name: "People with no conversation" });
  await expect(others.getByRole("listitem")).toHaveText([/Søren Berg/]);
  await others.getByRole("button", { name: "Actions for Søren Berg" }).click();
  await page.getByRole("menuitem", { name: "Erase contact" }).click();
  await expect(page.getByRole("dialog")).toContainText(/What stays.*endpoints.*Backups.*stub.*audit log/);
  await page.getByRole("button", { name: "Erase for good" }).click();
  await expect(thread.getByRole("listitem")).toHaveText([/From Grace/]);
  await expect(others).toBeHidden();
});

test("does not resolve over a message below the fold, scrolls to a reply, and keeps one that cannot be sent", async ({
  page,
  product,
  workspace,
}) => {
  const { to, receive } = await openNumber(product, workspace);
  const messages = Array.from({ length: 30 }, (_, index) =>
    messageItem({ text: `Line ${index}.`, timestamp: secondsAgo(90 - index) }),
  );
  await receive(messagesBody({ contacts: [contactItem({ name: "Ada" })], messages }, to));
  const thread = await openThread(page, "Ada");
  const scrollUp = () =>
    thread.getByText("Line 0.").evaluate((first) => {
      first.scrollIntoView();
      return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    });
  await scrollUp();
  await receive(textMessage({ ...to, name: "Ada", text: "One more thing", timestamp: secondsAgo(5) }));
  await expect(thread.getByText("One more thing")).not.toBeInViewport();
  await page.getByRole("button", { name: "Resolve", exact: true }).click();
  await expect(page.getByText("A new message has come in")).toBeVisible();
  await expect(thread.getByText("One more thing")).toBeInViewport();

  await scrollUp();
  const reply = page.getByRole("textbox", { name: "Reply" });
  await reply.fill("Tell me");
  await reply.press("Enter");
  await expect(thread.getByText("Tell me")).toBeInViewport();
  await page.getByRole("button", { name: "Resolve", exact: true }).click();
  await expect(page.getByRole("button", { name: "Reopen" })).toBeVisible();

  await reply.fill("Half a thought");
  const [connection] = (await workspace.api("GET", "/v1/connections")).data;
  await workspace.api("DELETE", `/v1/connections/${connection.id}?force=true`);
  await expect(page.getByText("This number has no connection any more")).toBeVisible();
  await expect(page.getByRole("button", { name: "Send", exact: true })).toHaveCount(0);
  await expect(reply).toHaveValue("Half a thought");
});

test("keeps a reply and a half-filled template as the window shuts, and sends a location, an offer and a carousel", async ({
  page,
  product,
  workspace,
}) => {
  const { to, account, receive } = await openNumber(product, workspace, [...TEMPLATES]);
  await receive(
    textMessage({ ...to, name: "Ada", timestamp: secondsAgo(23 * 3600) }),
    textMessage({ ...to, name: "Bob", from: "12025550177" }),
  );
  const thread = await openThread(page, "Ada");
  const reply = page.getByRole("textbox", { name: "Reply" });
  const choose = (name: string) =>
    page.getByLabel("Template", { exact: true }).selectOption(`${name} (en_US)`);
  async function send(values: Record<string, string>, shown: RegExp) {
    for (const [label, value] of Object.entries(values))
      await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByRole("button", { name: "Send template" }).click();
    await expect(thread).toContainText(shown);
  }
  await reply.fill("Half a thought");
  await page.getByRole("button", { name: "Use a template" }).click();
  await choose("pickup_point");
  await page.getByLabel("Name of the place").fill("The kiosk");
  await page.clock.setFixedTime(Date.now() + 2 * 3_600_000);
  await expect(page.getByText("This reply cannot be sent now")).toBeVisible();
  await page.getByRole("button", { name: "Bob" }).click();
  await page.getByRole("button", { name: /Ada.*Draft/ }).click();
  await expect(reply).toHaveValue("Half a thought");

  await page.getByRole("button", { name: "Send template" }).click();
  await expect(page.getByLabel("Address")).toBeFocused();
  await expectAccessible(page);
  await send(
    { Address: "1 Quay St", "Latitude, longitude": "38.5, -77.25", "Body {{1}}": "4417" },
    /The kiosk.*Order 4417 is waiting here/s,
  );
  await choose("weekend_offer");
  await send(
    {
      "End of the offer": "2099-05-04T12:00",
      "Body {{1}}": "Ada",
      "Button “Copy offer code”": "FIFTH",
      "Button “See it”": "lamps",
    },
    /Ends soon, until May 4.*Hello Ada, lamps.*FIFTH/,
  );
  await choose("new_arrivals");
  const card = (place: number) => ({
    [`Card ${place}: URL of the image`]: "https://shop.example.com/a.png",
    [`Card ${place}: Body {{1}}`]: `€${place}`,
    [`Card ${place}: Button “See it”`]: "lamp",
  });
  await send({ "Body {{1}}": "Ada", ...card(1), ...card(2) }, /these are new.*Now €1.*Now €2/);

  account.templates.length = 0;
  await page.reload();
  await expect(thread).toContainText("Hello Ada, these are new.");
});

test("the archive is turned on, the inbox says what became of each file, and a person's data is saved", async ({
  page,
  product,
  workspace,
}) => {
  const { to, receive } = await openNumber(product, workspace);
  const [kept, gone] = [1, 2].map(() => product.graph.addMedia(PIXEL, "image/gif"));
  product.graph.media.delete(gone!);
  const ada = { waId: "12025550142", name: "Ada" };
  await receive(
    said(ada, { type: "image", image: { id: kept }, timestamp: secondsAgo(60) }, to.phoneNumberId),
    said(
      ada,
      { type: "document", document: { id: gone, filename: "bill.pdf" }, timestamp: secondsAgo(30) },
      to.phoneNumberId,
    ),
  );
  await page.goto("/settings/retention");
  await page.getByRole("switch", { name: "Keep received files" }).click();
  await expect
    .poll(async () => (await workspace.api("GET", "/v1/settings")).storage.media)
    .toMatchObject({ kept: 1, problem: expect.any(String) });
  await page.reload();
  await expect(page.getByRole("region", { name: "Media archive" })).toContainText(
    /1 file kept.*1 waiting.*no such file/,
  );

  const thread = await openThread(page, "Ada");
  await expect(thread).toContainText(/Kept, 37 B.*Waiting to be kept. Meta says/);
  await administer(
    `UPDATE media_files SET give_up_at = now() WHERE workspace_id = '${workspace.id}'; UPDATE outbox SET due_at = now() WHERE workspace_id = '${workspace.id}'`,
    product.databaseUrl,
  );
  await expect(thread).toContainText(/bill.pdf.*Lost/);
  await expectAccessible(page);

  await page.getByRole("button", { name: "More actions" }).click();
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export their data" }).click();
  expect(await json(await (await saving).createReadStream())).toMatchObject({
    contact: { name: "Ada" },
    files: [{ id: kept }],
  });
});
