import { expect, test } from "vitest";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness();

test.each(["description", "name"])("of two changes that expect the same %s, one is saved", async (field) => {
  const { addEndpoint, api } = await openPipeline(harness);
  const path =
    field === "name"
      ? `/v1/sources/${(await api("POST", "/v1/sources", { name: "Old", app_secret: "s" })).body.id}`
      : (await addEndpoint({ description: "Old" })).path;
  const change = (value) => api("PATCH", path, { [field]: value, expected: { [field]: "Old" } });

  const answers = await Promise.all([change("Mine"), change("Yours")]);
  const [saved, refused] = answers.sort((left, right) => left.status - right.status);
  expect([saved.status, refused.status]).toEqual([200, 409]);
  const winner = saved.body[field];
  expect(refused.body.error.details).toEqual({ reason: "changed_elsewhere", current: { [field]: winner } });
  expect((await api("GET", path)).body[field]).toBe(winner);
  expect((await change(winner)).status).toBe(200);

  const { error } = (await api("PATCH", path, { expected: { secret: "a guess" } })).body;
  expect(error.details.fields).toMatchObject([{ path: "expected.secret" }]);
});
