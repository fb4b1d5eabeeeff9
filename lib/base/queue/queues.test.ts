import { expect, onTestFinished, test } from "vitest";
import { administer } from "@/e2e/support/database";
import { startHarness } from "@/e2e/support/harness";
import { DAY } from "@/lib/base/clock";

test.each([
  ["last looked for stalled jobs in the future", "stalled-check", String(Date.now() + 2 * DAY)],
  ["was left paused by a wipe", "paused", "1"],
])("a queue that %s is repaired, and runs a dead worker's job again", async (_, field, value) => {
  const harness = await startHarness();
  const { queues, config } = harness.services;
  await queues.add("endpoints", "drain", { endpointId: "stuck" }, {});
  await administer(
    `UPDATE bullmq.job SET state = 'active', lock_token = 'dead', locked_until_ms = 0, stalled_marked = TRUE;
    INSERT INTO bullmq.meta VALUES ('endpoints', '${field}', '${value}')`,
    config.databaseUrl,
  );
  const ran: string[] = [];
  const worker = queues.work("endpoints", 1, async ({ endpointId }) => void ran.push(endpointId));
  onTestFinished(() => worker.stop().then(() => harness.stop()));
  await queues.repair();
  await queues.repair();
  await expect.poll(() => ran).toEqual(["stuck"]);
});
