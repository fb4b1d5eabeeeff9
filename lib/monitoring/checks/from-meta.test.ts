import { expect, test } from "vitest";
import { openAgency } from "@/e2e/support/agency";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import { changeBody, messagesBody, statusItem, templateUpdate, WABA_ID } from "@/e2e/support/meta-bodies";
import { monitorOnce } from "@/e2e/support/on-call";
import { openPipeline, type Pipeline } from "@/e2e/support/pipeline";
import { DAY, MINUTE } from "@/lib/base/clock";

const harness = reachableHarness();

async function openAlerts({ api }: Pick<Pipeline, "api">, afterMs = 0) {
  await monitorOnce(harness, afterMs);
  return (await api("GET", "/v1/alerts?status=open")).body.data;
}

const account = (value: object) => (time: number) => changeBody("account_update", value, { time });
const ban = (state: unknown) => account({ event: "DISABLED_UPDATE", ban_info: { waba_ban_state: state } });
const number =
  (event: string, more = {}) =>
  (time: number) =>
    changeBody(
      "phone_number_quality_update",
      { display_phone_number: "12025550100", event, ...more },
      { time },
    );
const template = (event: string) => (time: number) =>
  templateUpdate({ event, time, templateId: 7 }).replace(":7,", ":12345678901234567891,");

test.each([
  [`Meta has disabled the account ${WABA_ID}`, "account_restricted", ban("DISABLE"), ban("REINSTATE")],
  [
    `Meta is about to disable the account ${WABA_ID}`,
    "account_restricted",
    ban(["SCHEDULE_FOR_DISABLE"]),
    ban("REINSTATE"),
  ],
  ["Meta has flagged the number 12025550100", "number_quality", number("FLAGGED"), number("UNFLAGGED")],
  [
    "Meta has lowered the limit of the number 12025550100",
    "number_quality",
    number("DOWNGRADE"),
    number("UPGRADE"),
  ],
  [
    "Meta has lowered the limit of the number 12025550100",
    "number_quality",
    number("", { old_limit: "TIER_2K", current_limit: "TIER_250" }),
    number("THROUGHPUT_UPGRADE"),
  ],
  [
    "Meta has rejected the template order_update (en_US)",
    "template_problem",
    template("REJECTED"),
    template("APPROVED"),
  ],
  [
    "Meta has paused the template order_update (en_US)",
    "template_problem",
    template("PAUSED"),
    template("REINSTATED"),
  ],
  [
    "Meta has disabled the template order_update (en_US)",
    "template_problem",
    template("DISABLED"),
    template("DELETED"),
  ],
])("%s, until it says otherwise, in whatever order the news arrives", async (title, kind, bad, good) => {
  const pipeline = await openPipeline(harness);
  await pipeline.post(good(2000));
  await pipeline.post(bad(1000));
  expect(await openAlerts(pipeline)).toEqual([]);
  await pipeline.post(bad(4000));
  await pipeline.post(good(3000));
  const subject_id = kind === "template_problem" ? "12345678901234567891" : expect.any(String);
  expect(await openAlerts(pipeline)).toMatchObject([{ kind, title, subject_id, remedy: expect.any(String) }]);
  await pipeline.post(good(5000));
  expect(await openAlerts(pipeline)).toEqual([]);
});

test("a restriction ends when it expires, and a violation beside it when a person says so", async () => {
  const pipeline = await openPipeline(harness);
  const expiration = Math.floor((harness.clock.now().getTime() + DAY) / 1000);
  const restriction_info = [{ restriction_type: "RESTRICTED_BIZ_INITIATED_MESSAGING", expiration }];
  await pipeline.post(account({ event: "ACCOUNT_RESTRICTION", restriction_info })(1));
  await pipeline.post(
    account({ event: "ACCOUNT_VIOLATION", violation_info: { violation_type: "SP\0AM\ud800" } })(2),
  );
  await pipeline.post(account({ event: { odd: true }, ban_info: 7, restriction_info: "none" })(3));
  expect(await openAlerts(pipeline)).toHaveLength(2);
  const left = await openAlerts(pipeline, DAY + MINUTE);
  expect(left).toMatchObject([{ subject_id: WABA_ID, can_resolve: true, facts: [{ value: "SP AM\ufffd" }] }]);
  for (let times = 0; times < 2; times++)
    expect((await pipeline.api("POST", `/v1/alerts/${left[0].id}/resolve`)).body.status).toBe("resolved");
  expect(await openAlerts(pipeline)).toEqual([]);
  expect(await harness.services.db.leftOutEvent.count()).toBe(0);
});

test("sends fail when over a fifth of at least 50 messages do, however many statuses each has", async () => {
  const pipeline = await openPipeline(harness);
  let next = 0;
  const send = (count: number, errorCode?: number) => {
    const ids = Array.from({ length: count }, () => `wamid.${next++}`);
    const statuses = ids.flatMap((id) => [statusItem({ id, errorCode }), statusItem({ id, status: "sent" })]);
    return pipeline.post(messagesBody({ statuses }));
  };
  await send(7, 131047);
  await send(3, 131026);
  await send(39);
  expect(await openAlerts(pipeline)).toEqual([]);
  await send(1);
  expect(await openAlerts(pipeline)).toEqual([]);
  await send(1, 131026);
  const [alert] = await openAlerts(pipeline);
  expect(alert).toMatchObject({
    kind: "sends_failing",
    summary: expect.stringMatching(/^11 of its last 51 .* 131047: The 24-hour reply window is shut/),
    remedy: expect.stringContaining("Send an approved template"),
  });
  expect((await pipeline.api("POST", `/v1/alerts/${alert.id}/resolve`)).status).toBe(409);
  await send(4);
  expect(await openAlerts(pipeline)).toEqual([]);

  await send(20, 131026);
  expect(await openAlerts(pipeline)).toMatchObject([{ id: alert.id }]);
  expect(await openAlerts(pipeline, 16 * MINUTE)).toEqual([]);
});

test("a token that Meta refuses is an alert, until Meta takes it or it is replaced", async () => {
  const shop = await openAccount(harness);
  const { path } = await shop.addNumber();
  async function callMeta(tokenExpired: boolean) {
    shop.app.tokenExpired = tokenExpired;
    await shop.api("POST", `${path}/check`);
    return openAlerts(shop);
  }
  expect(await callMeta(true)).toMatchObject([{ kind: "token_expired", subject_id: shop.source.id }]);
  expect(await callMeta(false)).toEqual([]);
  expect(await callMeta(true)).toHaveLength(1);
  await shop.api("PATCH", `/v1/sources/${shop.source.id}`, { access_token: "a new one" });
  expect(await openAlerts(shop)).toEqual([]);
});

test("a client's own token is the client's alert, and not the source's", async () => {
  const agency = await openAgency(harness);
  const client = await agency.addClient();
  const number = harness.graph.addNumber(client.account);
  await agency.api("PATCH", client.path, { access_token: "one that Meta does not know" });
  const connection = { source_id: agency.source.id, waba_id: client.account.id, phone_number_id: number.id };
  expect((await client.asParent("POST", "/v1/connections", connection)).status).toBe(502);
  const inClient = { api: client.asParent };
  expect(await openAlerts(inClient)).toMatchObject([
    { title: "Meta refuses the access token of this client" },
  ]);
  expect(await openAlerts(agency)).toEqual([]);
  await agency.api("PATCH", client.path, { access_token: null });
  expect(await openAlerts(inClient)).toEqual([]);
});
