import { text } from "node:stream/consumers";
import { templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { expect, test } from "./support/fixtures";

test("the export buttons download what the filters show", async ({ page, workspace, receiver }) => {
  await workspace.addEndpoint(receiver.url);
  await workspace.ingest(textMessage(), templateUpdate());

  async function exportFrom(path: string) {
    await page.goto(path);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Export" }).click(),
    ]);
    const lines = (await text(await download.createReadStream())).trimEnd().split("\n");
    return { name: download.suggestedFilename(), lines };
  }

  expect(await exportFrom("/events?type=template.*")).toEqual({
    name: expect.stringMatching(/\.jsonl$/),
    lines: [expect.stringContaining('"type":"template.status_updated"')],
  });
  expect(await exportFrom("/deliveries?event_type=message.inbound")).toEqual({
    name: expect.stringMatching(/\.csv$/),
    lines: [expect.stringMatching(/^id,/), expect.stringContaining(",message.inbound,")],
  });
});
