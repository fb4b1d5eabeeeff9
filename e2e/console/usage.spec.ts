import { text } from "node:stream/consumers";
import { messagesBody, statusItem } from "@/e2e/support/meta-bodies";
import { expect, expectAccessible, test } from "./support/fixtures";
import { MARKUP } from "./support/markup";
import { openPage } from "./support/pages";

test("shows a campaign's funnel, its failures and what is billable, and exports it", async ({
  page,
  workspace,
}) => {
  const campaign = `Sale, ${MARKUP}`;
  const timestamp = Math.floor(Date.now() / 1000);
  const pricing = { billable: true, category: "marketing" };
  const ofCampaign = (options: object) => ({
    ...statusItem({ timestamp, ...options }),
    biz_opaque_callback_data: campaign,
    pricing,
  });
  await workspace.ingest(
    messagesBody({
      statuses: [
        ofCampaign({ status: "read" }),
        ofCampaign({ status: "delivered", recipientId: "447700900123" }),
        ofCampaign({ status: "sent" }),
        ofCampaign({ errorCode: 131049 }),
        statusItem({ timestamp: timestamp - 3 * 86_400, status: "read" }),
      ],
    }),
  );
  await expect.poll(async () => (await workspace.api("GET", "/v1/reports/messages")).total.sent).toBe(4);

  await openPage(page, "/usage");
  const funnel = page.getByRole("region", { name: "From sent to read" }).getByRole("listitem");
  await expect(funnel).toHaveText([/Sent.*4$/, /75% of sent3$/, /66.7% of delivered2$/, /Failed.*1$/]);
  await expect(page.getByRole("region", { name: "Failures by cause" })).toContainText("Wait at least a day");
  await expect(page.getByRole("row", { name: "Marketing" })).toHaveText("Marketing22");
  await expect(page.getByRole("row", { name: "United Kingdom" })).toHaveText("United Kingdom11");
  await expectAccessible(page);

  await page.getByRole("region", { name: "By campaign" }).getByRole("button", { name: "Sale," }).click();
  await expect(page).toHaveURL(/campaign=Sale/);
  await page.reload();
  await expect(funnel).toHaveText([/3$/, /2$/, /1$/, /1$/]);
  await expect(page.locator("#injected")).toHaveCount(0);

  await page.getByRole("radio", { name: "Template" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("region", { name: "By template" }).getByRole("link", { name: "Export" }).click(),
  ]);
  expect(await text(await download.createReadStream())).toContain("unknown,3,2,1,1,2");

  await page.getByRole("button", { name: "Period" }).click();
  await page.getByLabel("First day").fill("2020-02-01");
  await page.getByLabel("Last day").fill("2020-02-29");
  await page.getByRole("button", { name: "Apply days" }).click();
  await expect(page).toHaveURL(/from=2020-02-01&to=2020-03-01/);
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(funnel.first()).toHaveText(/4$/);
});
