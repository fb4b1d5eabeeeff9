import { expect, onTestFinished, test } from "vitest";
import { callApi, startHarness } from "@/e2e/support/harness";
import { PASSWORD, tokenIn } from "@/e2e/support/people";
import { checkPassword } from "@/lib/access/account/password";
import { prepareFirstRun } from "./first-run";

const POSTERN_API_KEY = "any string at all, of 32 characters or more";
const WITH_KEY = { authorization: `Bearer ${POSTERN_API_KEY}` };

async function start(env: Record<string, string>) {
  const harness = await startHarness({ env });
  onTestFinished(() => harness.stop());
  return harness;
}

test("processes that start together create one owner, one workspace and one key", async () => {
  const { services, addServices } = await start({
    POSTERN_ADMIN_EMAIL: " Owner@Example.com",
    POSTERN_ADMIN_PASSWORD: PASSWORD,
    POSTERN_API_KEY,
  });
  expect(await Promise.all([services, addServices(), addServices()].map(prepareFirstRun))).toEqual([
    {},
    {},
    {},
  ]);
  const { db } = services;
  expect([await db.user.count(), await db.logHead.count(), await db.apiKey.count()]).toEqual([1, 1, 1]);
  const members = await callApi(services, "GET", "/v1/members", undefined, WITH_KEY);
  expect(members.body.data).toMatchObject([{ email: "owner@example.com", role: "owner" }]);
  expect(
    await checkPassword(services, { email: "OWNER@example.com ", password: PASSWORD, from: "here" }),
  ).toBeDefined();
});

test("the setup link is the same in every process, works once, and takes over the key's workspace", async () => {
  const { services, addServices } = await start({ POSTERN_API_KEY });
  const { setupUrl } = await prepareFirstRun(services);
  expect(await prepareFirstRun(addServices())).toEqual({ setupUrl });
  const setUp = (token: string, email: string) =>
    callApi(services, "POST", "/v1/setup", { token, email, password: PASSWORD, workspace_name: "Shop" });

  expect((await setUp("a guess", "a@example.com")).status).toBe(403);
  const both = await Promise.all(
    ["a@example.com", "b@example.com"].map((email) => setUp(tokenIn(setupUrl!), email)),
  );
  expect(both.map(({ status }) => status).sort()).toEqual([201, 409]);
  expect((await callApi(services, "GET", "/v1/workspace", undefined, WITH_KEY)).body.name).toBe("Shop");
  expect(await prepareFirstRun(services)).toEqual({});
});
