import { statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { MARKUP } from "./support/markup";
import { consolePages, openPage } from "./support/pages";

const LONG_MARKUP = `${MARKUP}${"x".repeat(50)}`;

test("every page is accessible in both themes, fits a phone, and shows markup as text", async ({
  page,
  workspace,
  receiver,
}) => {
  test.setTimeout(400_000);
  await workspace.addEndpoint(receiver.url, {
    description: LONG_MARKUP,
    event_types: ["message.*", "template.*"],
  });
  const automation = {
    name: LONG_MARKUP,
    event_types: ["message.inbound"],
    actions: [{ type: "mark_read" }],
  };
  await workspace.api("POST", "/v1/automations", automation);
  receiver.onEvent = ({ json }) =>
    json.type === "message.inbound" ? 200 : { status: 500, body: LONG_MARKUP };
  await workspace.ingest(
    textMessage({ name: LONG_MARKUP, text: LONG_MARKUP }),
    statusUpdate({ errorCode: 131047 }),
    templateUpdate({ name: LONG_MARKUP }),
  );
  const get = (path: string) => workspace.api("GET", path);
  await expect.poll(async () => (await get("/v1/webhook-deliveries?status=dead")).data).toHaveLength(2);

  for (const { route, path } of await consolePages(get)) {
    await test.step(route, async () => {
      await page.setViewportSize({ width: 1280, height: 800 });
      await openPage(page, path);
      await expectAccessible(page);
      await expect.soft(page.locator("#injected"), `Markup in ${route}`).toHaveCount(0);
      await page.setViewportSize({ width: 390, height: 800 });
      await expect
        .poll(() => page.evaluate(() => document.documentElement.scrollWidth), `Width of ${route}`)
        .toBe(390);
    });
  }
});

test("a viewer is shown no control for changing endpoints or sources", async ({
  page,
  workspace,
  receiver,
}) => {
  const { id } = await workspace.addEndpoint(receiver.url);
  await workspace.addSource();
  await workspace.becomeRole("viewer");

  for (const path of ["/endpoints?add=1", `/endpoints/${id}`, "/sources?add=1"]) {
    await openPage(page, path);
    await expect(
      page.getByRole("button", { name: /^(Add|Edit|Pause|Send|Verify|More actions)/ }),
    ).toHaveCount(0);
  }
});

test("loading and failure look different from emptiness, and can be recovered from", async ({ page }) => {
  const held = new Promise<any>((resolve) => page.route("**/v1/webhook-deliveries*", resolve, { times: 1 }));
  await page.goto("/deliveries?http_status=teapot");
  await expect(page.getByRole("main").getByRole("status", { name: "Loading" })).toBeVisible();
  await (await held).continue();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("http_status");

  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await expect(page.getByText("No deliveries yet")).toBeVisible();
});
