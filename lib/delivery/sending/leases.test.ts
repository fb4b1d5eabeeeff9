import { expect, test } from "vitest";
import { manyMessages, textMessage } from "@/e2e/support/meta-bodies";
import { addWorker, openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { after, MINUTE } from "@/lib/base/clock";
import { makeAttempt } from "./attempt";
import { readEndpoint } from "./endpoint-state";
import { Leaser } from "./leaser";
import { recordOutcomes } from "./record-outcomes";

const harness = sharedHarness();

test("a lease that runs out uses no attempt, and its late holder cannot overwrite the newer outcome", async () => {
  const { post, addEndpoint, deliveryThat, jumpTo, id: workspaceId } = await openPipeline(harness);
  const { id: endpointId, receiver } = await addEndpoint();
  const { services, clock } = harness;
  await post(textMessage());
  const holder = { workspaceId, endpointId, leaseId: 7 };
  const endpoint = await readEndpoint(services.hotSql, endpointId, 7, clock.now());
  const [parcel] = (await new Leaser(services, holder).lease(endpoint, 10, 1_000_000)).parcels;
  receiver.onEvent = 500;
  const attempt = await makeAttempt(services, parcel, 10_000);

  receiver.onEvent = 200;
  const worker = await addWorker(harness);
  await jumpTo(after(clock.now(), MINUTE));
  await deliveryThat({ status: "succeeded", attempt_count: 1 });
  await worker.stop();

  await recordOutcomes(services, holder, [{ ...parcel, attempt }]);
  const { attempts } = await deliveryThat({ status: "succeeded" });
  expect(attempts.map(({ http_status }) => http_status)).toEqual([200]);
});

test("a worker that is stopped finishes what it began, so the next one repeats nothing", async () => {
  const { post, addEndpoint, waitForDeliveries } = await openPipeline(harness);
  const { receiver } = await addEndpoint({ max_concurrency: 4, include_raw: false });
  await post(manyMessages(200));
  const first = await addWorker(harness);
  await new Promise((resolve) => {
    receiver.onEvent = () => {
      if (receiver.arrivals.length === 50) resolve(first.stop());
      return 200;
    };
  });

  const second = await addWorker(harness);
  await waitForDeliveries("status=succeeded", 200);
  await second.stop();
  expect(receiver.arrivals).toHaveLength(200);
});
