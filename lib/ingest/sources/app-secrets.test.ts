import { expect, test } from "vitest";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { SECOND } from "@/lib/base/clock";

const harness = sharedHarness();

test.each([
  ["with the change", [{ app_secret: "new", revoke_previous_app_secrets: true }]],
  ["afterwards", [{ app_secret: "new" }, { revoke_previous_app_secrets: true }]],
])("a leaked app secret can be revoked %s, in every process within a second", async (_, changes) => {
  const { api, post, source } = await openPipeline(harness);
  const other = harness.addServices();
  let answer;
  for (const change of changes) {
    expect(await post(textMessage(), { through: other })).toBe(200);
    answer = await api("PATCH", `/v1/sources/${source.id}`, change);
  }
  expect(answer.body.previous_app_secret_expires_at).toBeNull();
  expect(await post(textMessage())).toBe(401);
  harness.clock.advance(SECOND);
  expect(await post(textMessage(), { through: other })).toBe(401);
  expect(await post(textMessage(), { through: other, secret: "new" })).toBe(200);
});
