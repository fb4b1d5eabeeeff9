import { administer } from "@/e2e/support/database";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { HOUR } from "@/lib/base/clock";
import { idBoundAt } from "@/lib/base/ids";
import { expect, expectAccessible, test } from "./support/fixtures";

test("a search of deliveries says how far it has looked, and goes further when asked", async ({
  page,
  product,
  workspace,
  receiver,
}) => {
  await workspace.ingest(templateUpdate());
  const { id } = await workspace.addEndpoint(receiver.url);
  const madeAt = new Date(Date.now() - 2 * HOUR);
  // A page makes five calls of 5,000 rows each, so the one match is just beyond the first page.
  await administer(
    `INSERT INTO deliveries (workspace_id, endpoint_id, event_seq, created_at, finished_at, id, event_type, status, attempt_count, last_http_status)
    SELECT '${workspace.id}', '${id}', 1, at, at, '${idBoundAt("dlv", madeAt)}' || lpad(n::text, 16, '0'),
      'template.status_updated', 'succeeded', 1, CASE n WHEN 5000 THEN 200 ELSE 204 END
    FROM generate_series(1, 31000) n, (SELECT '${madeAt.toISOString()}'::timestamptz AS at) made`,
    product.databaseUrl,
  );
  const reach = page.getByText("Postern has looked back as far as");

  await page.goto("/deliveries?http_status=200");
  await expect(page.getByText("None found yet")).toBeVisible();
  await expect(reach.locator("time")).toHaveAttribute("datetime", madeAt.toISOString());
  await expectAccessible(page);

  await page.getByRole("button", { name: "Look further back" }).click();
  await expect(page.getByRole("row", { name: /HTTP 200/ })).toHaveCount(1);
  await expect(reach).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Older" }).click();
  await expect(page.getByText("No older deliveries match")).toBeVisible();
  await expect(reach).toBeHidden();
});
