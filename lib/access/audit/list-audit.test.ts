import { expect, test } from "vitest";
import { addPerson } from "@/e2e/support/people";
import { sharedHarness } from "@/e2e/support/pipeline";
import { HOUR } from "@/lib/base/clock";

const harness = sharedHarness();

test("the audit log says who changed what, and filters and pages", async () => {
  const workspace = await harness.addWorkspace();
  const owner = await addPerson(harness, workspace, "owner");
  const source = (await workspace.api("POST", "/v1/sources", { name: "App", app_secret: "hunter2" })).body;
  harness.clock.advance(HOUR);
  const between = harness.clock.now().toISOString();
  await owner.api("PATCH", "/v1/workspace", { name: "Shop" });
  await owner.api("DELETE", `/v1/sources/${source.id}`);

  const all = await workspace.api("GET", "/v1/audit-log");
  expect(all.body.data).toMatchObject([
    { action: "source.deleted", actor: { type: "user", name: owner.email }, target_id: source.id },
    { action: "workspace.renamed", details: { name: "Shop" } },
    { action: "source.created", actor: { type: "api_key", name: "write" } },
  ]);
  expect(all.text).not.toContain("hunter2");

  const expected = {
    "action=Source.*": [0, 2],
    "action=source.created,workspace.renamed": [1, 2],
    "action=%25*": [],
    [`actor_id=${owner.id.toLowerCase()}`]: [0, 1],
    [`target_id=${source.id}`]: [0, 2],
    [`from=${between}`]: [0, 1],
    [`to=${between}`]: [2],
    [`limit=1&cursor=${all.body.data[0].id}`]: [1],
  };
  for (const [query, indexes] of Object.entries(expected)) {
    const { body } = await workspace.api("GET", `/v1/audit-log?${query}`);
    expect(body.data, query).toEqual(indexes.map((index) => all.body.data[index]));
  }
});
