import { expect, test } from "vitest";
import { callApi, clientOf } from "@/e2e/support/harness";
import { addPerson } from "@/e2e/support/people";
import { sharedHarness } from "@/e2e/support/pipeline";
import { MINUTE, SECOND } from "@/lib/base/clock";

const LIMIT = 20;
const harness = sharedHarness({ env: { POSTERN_API_RATE_LIMIT: String(LIMIT) } });

test("a key is shown once, notes its use, and stops in every process when revoked", async () => {
  const { client } = await addPerson(harness, await harness.addWorkspace(), "owner");
  const { id, key } = (await client.POST("/v1/api-keys", { body: { name: " CI ", scope: "read" } })).data!;
  const listed = async () => (await client.GET("/v1/api-keys")).data!.data[0]!;
  expect(await listed()).toMatchObject({ id, name: "CI", hint: key.slice(-4), last_used_at: null });

  const { api } = clientOf(harness.addServices(), { authorization: `bearer  ${key} ` });
  expect((await api("GET", "/v1/events")).status).toBe(200);
  expect((await listed()).last_used_at).not.toBeNull();

  const revoke = () => client.DELETE("/v1/api-keys/{id}", { params: { path: { id } } });
  expect((await revoke()).data).toEqual((await revoke()).data);
  expect((await api("GET", "/v1/events")).body.error).toMatchObject({
    code: "unauthorized",
    message: expect.stringContaining("revoked"),
  });

  const audit = (await client.GET("/v1/audit-log")).data!.data;
  expect(audit.map(({ action }) => action)).toEqual(["api_key.revoked", "api_key.created"]);
  expect(JSON.stringify([await listed(), audit, await harness.services.db.apiKey.findMany()])).not.toContain(
    key,
  );
});

test("the rate limit is per key, holds across processes, and says when to come back", async () => {
  const workspace = await harness.addWorkspace();
  const processes = [harness.services, harness.addServices()];
  const call = (key: string, index = 0) =>
    callApi(processes[index % 2]!, "GET", "/v1/workspace", undefined, { authorization: `Bearer ${key}` });
  const answers = await Promise.all(
    Array.from({ length: LIMIT + 5 }, (_, index) => call(workspace.key, index)),
  );
  const refused = answers.filter(({ status }) => status !== 200);
  expect(refused.map(({ body }) => body.error.code)).toEqual(Array(5).fill("rate_limited"));
  expect((await call(await workspace.addKey("read"))).status).toBe(200);

  const waitMs = Number((await call(workspace.key)).headers.get("retry-after")) * SECOND;
  expect(waitMs).toBeGreaterThan(0);
  expect(waitMs).toBeLessThanOrEqual(MINUTE);
  harness.clock.advance(waitMs);
  expect((await call(workspace.key)).status).toBe(200);
});
