import { expect, test } from "vitest";
import { callApi } from "@/e2e/support/harness";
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

test("the log's actors include former members and revoked keys, each once", async () => {
  const workspace = await harness.addWorkspace();
  const [owner, leaver] = [
    await addPerson(harness, workspace, "owner"),
    await addPerson(harness, workspace, "owner"),
  ];
  const { id, key } = (await leaver.api("POST", "/v1/api-keys", { name: "Billing", scope: "write" })).body;
  await workspace.api("PATCH", "/v1/workspace", { name: "Shop" });
  await callApi(
    harness.services,
    "PATCH",
    "/v1/workspace",
    { name: "Store" },
    { authorization: `Bearer ${key}` },
  );
  await owner.api("DELETE", `/v1/api-keys/${id}`);
  await owner.api("DELETE", `/v1/members/${leaver.id}`);
  await (await harness.addWorkspace()).api("PATCH", "/v1/workspace", { name: "Another" });

  const first = (await owner.api("GET", "/v1/audit-log/actors?limit=2")).body;
  const rest = (await owner.api("GET", `/v1/audit-log/actors?cursor=${first.next_cursor}`)).body;
  expect([...first.data, ...rest.data]).toMatchObject([
    { type: "user", id: leaver.id, name: leaver.email, has_access: false },
    { type: "user", id: owner.id, has_access: true },
    { type: "api_key", id, name: "Billing", has_access: false },
    { type: "api_key", name: "write", has_access: true },
  ]);
});
