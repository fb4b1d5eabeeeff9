import { expect, test } from "vitest";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness();

test("a list adds repeats and delivery counts only when asked", async () => {
  const { api, post, addEndpoint } = await openPipeline(harness);
  await post(templateUpdate());
  await addEndpoint();
  await addEndpoint();
  const repeated = templateUpdate();
  await post(repeated);
  await post(repeated);

  const { data } = (await api("GET", "/v1/events?include_outcome=true")).body;

  expect(data.map((event: any) => [event.times_received, event.delivery_counts])).toEqual([
    [2, { pending: 2 }],
    [1, {}],
  ]);
  expect((await api("GET", "/v1/events")).body.data[0]).not.toHaveProperty("times_received");
});
