import { expect, test } from "vitest";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import { addPerson } from "@/e2e/support/people";
import { openPipeline } from "@/e2e/support/pipeline";

const harness = reachableHarness();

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

test("settings, names, a role and a mode are held to what was read", async () => {
  const shop = await openAccount(harness);
  const [owner, member] = [await addPerson(harness, shop, "owner"), await addPerson(harness, shop, "viewer")];
  const { path: number } = await shop.addNumber();
  const cases: [path: string, field: string, read: unknown, present: unknown, wanted: unknown][] = [
    ["/v1/settings", "retention_days", 30, 365, 90],
    ["/v1/settings", "alert_emails", [], ["theirs@example.com"], ["mine@example.com"]],
    ["/v1/workspace", "name", "Old", "Theirs", "Mine"],
    ["/v1/me", "name", null, "Theirs", "Mine"],
    [`/v1/members/${member.id}`, "role", "viewer", "owner", "operator"],
  ];
  for (const [path, field, read, present, wanted] of cases) {
    const change = (from) => owner.api("PATCH", path, { [field]: wanted, expected: { [field]: from } });
    await owner.api("PATCH", path, { [field]: present });
    expect((await change(read)).body.error?.details.current, path).toEqual({ [field]: present });
    expect((await change(present)).status, path).toBe(200);
  }

  const direct = { mode: "direct", destination_url: (await shop.addReceiver()).url, verify_token: "t" };
  const goDirect = (mode) => owner.api("PATCH", number, { ...direct, expected: { mode } });
  expect((await goDirect("forward")).body.error.details.current).toEqual({ mode: "inbox" });
  expect((await goDirect("inbox")).body.mode).toBe("direct");
});
