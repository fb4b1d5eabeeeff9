import type { Page } from "@playwright/test";
import { transformStarters } from "@/components/endpoints/editor/transform-starters";
import { statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { FORMATS } from "@/lib/delivery/formats/schemas";
import { expect, expectAccessible, test } from "./support/fixtures";

const SHOUT = "<!channel> fish & chips";
const ESCAPED = "&lt;!channel&gt; fish &amp; chips";

async function write(page: Page, name: string, text: string) {
  await page.getByRole("textbox", { name }).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function choose(page: Page, menu: string, item: string | RegExp) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

test("a filter and a transform are tried as they are typed, kept, and saved over a conflict", async ({
  page,
  workspace,
  receiver,
}) => {
  const { id } = await workspace.addEndpoint(receiver.url);
  const path = `/v1/webhooks/${id}`;
  const filter = page.getByRole("region", { name: "Filter" });
  const body = page.getByRole("group", { name: "Body", exact: true });
  const code = page.getByRole("textbox", { name: "Transform" });
  await workspace.api("PATCH", path, { event_types: ["message.*"] });
  await page.goto(`/endpoints/${id}`);
  await page.getByRole("link", { name: "Filter and transform" }).click();
  await expect(page.getByText("There is no such event yet")).toBeVisible();
  await workspace.ingest(statusUpdate(), textMessage({ text: SHOUT }));
  await page.reload();

  await write(page, "Filter", '{\n"type": oops\n}');
  await expect(filter).toContainText("Not valid JSON at line 2");
  await write(page, "Filter", '{"type": {"$like": "x"}}');
  await expect(filter).toContainText("At type.$like: Use");
  await choose(page, "Ready-made filters", /^\+/);
  await expect(filter).toContainText("Matches 2 of 2");
  await choose(page, "Ready-made filters", "Text messages only");
  await expect(filter).toContainText("Matches 1 of 2");

  const held = new Promise<any>((resolve) =>
    page.route("**/preview", (route) =>
      route.request().postData()!.includes("older") ? resolve(route) : route.fallback(),
    ),
  );
  await write(page, "Transform", 'export default () => ({ body: "older" })');
  const late = await held;
  expect(late.request().headers()).not.toHaveProperty("idempotency-key");
  await write(
    page,
    "Transform",
    'export default (event) => {\nconsole.log(event.type);\nthrow new Error("newer") }',
  );
  await expect(code).toHaveAccessibleDescription(/line 3: newer/);
  await late.continue();
  await expect(page.getByRole("group", { name: "Logs" })).toHaveText("message.inbound");
  await expectAccessible(page);
  await expect(body).toHaveCount(0);
  await code.press("Tab");
  await expect(code).not.toBeFocused();

  await choose(page, "Starting points", "Slack message");
  await expect(body).toContainText(ESCAPED);
  const theirs = 'export default () => ({ body: "theirs" })';
  await workspace.api("PATCH", path, { transform: theirs });
  await page.reload();
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Nothing was saved");
  await expect(page.getByRole("group", { name: "The transform that was saved meanwhile" })).toHaveText(
    theirs,
  );
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByText("Not saved", { exact: true })).toHaveCount(0);

  await workspace.ingest(statusUpdate(), textMessage({ name: "Ada", text: SHOUT }));
  await expect.poll(() => receiver.arrivals.at(-1)?.json).toEqual({ text: `Ada: ${ESCAPED}` });
  const [keptOut] = (await workspace.api("GET", "/v1/events?type=message.status")).data;
  await page.goto(`/events?event=${keptOut.id}`);
  await page.getByRole("link", { name: "See the filter with this event" }).click();
  await expect(page.getByRole("combobox", { name: "Event to try" })).toHaveValue(keptOut.id);
  await expect(page.getByText("This event would not be sent")).toBeVisible();

  await workspace.becomeRole("viewer");
  await page.reload();
  await expect(code).toContainText("escape(line)");
  await expect(code).toHaveAttribute("aria-readonly", "true");
  await expect(page.getByText("takes an operator's role")).toBeVisible();
  await expect(page.getByRole("button", { name: /Save|Starting|Ready/ })).toHaveCount(0);
});

test("the starting points suit every format, and events with no text", async ({ workspace, receiver }) => {
  await workspace.ingest(textMessage({ name: "Ada", text: SHOUT }), statusUpdate(), templateUpdate());
  const { data: events } = await workspace.api("GET", "/v1/events?type=message.*,template.*");
  expect(events).toHaveLength(3);
  await expect.poll(async () => (await workspace.api("GET", "/v1/messages")).data).toHaveLength(2);

  for (const format of FORMATS) {
    const { id } = await workspace.addEndpoint(receiver.url, { format, verification: "none" });
    for (const event of events) {
      const [slack, row] = await Promise.all(
        transformStarters(format).map(async ({ text }) => {
          const { body, error } = await workspace.api("POST", `/v1/webhooks/${id}/preview`, {
            event_id: event.id,
            transform: text,
          });
          expect(error, `${event.type} as ${format}`).toBeNull();
          return JSON.parse(body);
        }),
      );
      const hasText = event.type === "message.inbound";
      expect(slack.text).toMatch(hasText ? `Ada: ${ESCAPED}` : /^WhatsApp event: (message|template)/);
      expect(row).toMatchObject({ text: hasText ? SHOUT : null, wamid: event.wamid });
    }
  }
});

test("an ordered endpoint's line is moved on from the inspector, which shows what a transform did", async ({
  page,
  workspace,
  receiver,
}) => {
  receiver.onPing = 400;
  await page.goto("/endpoints?add=1");
  const dialog = page.getByRole("dialog").last();
  await dialog.getByLabel("URL").fill(receiver.url);
  await dialog.getByText("More options").click();
  await dialog.getByRole("switch", { name: "Keep each conversation in order" }).click();
  await dialog.getByLabel("Time to answer").fill("60000");
  await dialog.getByLabel("Statuses not to retry").fill("422 429,");
  await dialog.getByRole("button", { name: "Add endpoint" }).click();
  await expect(dialog.getByLabel("Statuses not to retry")).toHaveAccessibleDescription(/429 ask for a retry/);
  await dialog.getByLabel("Statuses not to retry").fill("422, 400");
  await dialog.getByRole("button", { name: "Add endpoint" }).click();
  await expect(dialog).toContainText("change Verification");
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("button", { name: "Done" }).click();
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await dialog.getByText("More options").click();
  await dialog.getByLabel("Verification").selectOption("No ping");
  await dialog.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByRole("region", { name: "Configuration" })).toContainText("No ping");
  const [endpoint] = (await workspace.api("GET", "/v1/webhooks")).data;
  expect(endpoint).toMatchObject({
    status: "active",
    ordering: "conversation",
    timeout_ms: 60000,
    no_retry_statuses: [400, 422],
  });

  // Paused, so that the line stands still however long the page takes.
  const path = `/v1/webhooks/${endpoint.id}`;
  await workspace.api("PATCH", path, {
    status: "disabled",
    event_types: ["message.inbound"],
    transform: String.raw`export default ({ data: { message } }) => {
      if (message.text.body === "bad") throw new Error("No good");
      return { body: "\ufeff" + message.text.body + "\r\n", headers: { "content-type": "text/csv" } };
    }`,
  });
  for (const text of ["first", "second", "third", "bad"])
    await workspace.ingest(textMessage({ from: "12025550142", text }));
  const [bad, third, second, first] = (await workspace.api("GET", "/v1/webhook-deliveries")).data;
  await page.goto("/deliveries");
  await page
    .getByRole("row", { name: /In line/ })
    .first()
    .getByRole("link", { name: "Behind another" })
    .click();
  await expect(dialog).toContainText(first.id);

  await page.goto(`/deliveries?delivery=${third.id}`);
  const front = dialog.getByRole("link", { name: "the one at its front" });
  await dialog.getByRole("button", { name: "Retry that one now" }).click();
  await expect(page.locator("[data-sonner-toast]")).toContainText("The endpoint is paused");
  await dialog.getByRole("button", { name: "Cancel that one" }).click();
  await workspace.api("POST", `/v1/webhook-deliveries/${first.id}/cancel`);
  await expect(page.locator(`a[href*="${second.id}"]`, { hasText: "its front" })).toBeAttached();
  await dialog.getByRole("button", { name: "Cancel the delivery" }).click();
  await expect(page.getByText("has ended meanwhile")).toBeVisible();
  await front.click();
  await expect(dialog).toContainText(second.id);
  await dialog.getByRole("button", { name: "Cancel this delivery" }).click();
  await dialog.getByRole("button", { name: "Cancel the delivery" }).click();
  await expect(dialog).toContainText("Someone cancelled it");

  await workspace.api("PATCH", path, { status: "active" });
  await page.goto(`/deliveries?delivery=${third.id}`);
  await dialog.getByRole("button", { name: "Copy as curl" }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toContain("printf '%b' '\ufeffthird\\0015\n'");
  expect(receiver.arrivals.map(({ text }) => text)).toEqual(["\ufeffthird\r\n"]);

  await page.goto(`/deliveries?delivery=${bad.id}`);
  await expect(dialog).toContainText("Error at line 2: No good");
  await expect(dialog.getByRole("button", { name: "Copy as curl" })).toHaveCount(0);
  await dialog.getByRole("link", { name: "Open in the editor" }).click();
  await expect(page.getByText("The transform fails on this event")).toBeVisible();
  await page.goto("/endpoints");
  await expect(page.getByRole("row", { name: /Transformed Ordered/ })).toBeVisible();
});
