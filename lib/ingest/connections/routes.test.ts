import { expect, test } from "vitest";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import { templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { HOUR } from "@/lib/base/clock";
import { checkDueRoutes } from "./check-routes";

const harness = reachableHarness();

async function anHourLater() {
  harness.clock.advance(HOUR);
  await checkDueRoutes(harness.services);
}

async function elsewhere({ addReceiver }: Awaited<ReturnType<typeof openAccount>>) {
  return { url: (await addReceiver()).url, verifyToken: "theirs" };
}

test("an import reads every page, subscribes the app, and can be repeated", async () => {
  const { api, app, account, ids } = await openAccount(harness);
  const numbers = Array.from({ length: 101 }, () => harness.graph.addNumber(account));
  const { body } = await api("POST", "/v1/connections/import", ids);
  expect([body.added, body.connections.length, account.subscriptions.has(app.id)]).toEqual([101, 101, true]);
  expect(body.connections[0]).toMatchObject({
    mode: "inbox",
    display_phone_number: numbers[100]!.displayNumber,
    route: { in_force: "application", app_subscribed: true, in_sync: true },
  });
  // The hourly checks of the other tests need not read all these.
  for (const { id } of numbers.slice(1)) harness.graph.numbers.delete(id);
  expect((await api("POST", "/v1/connections/import", ids)).body.added).toBe(0);
  await api("DELETE", `/v1/sources/${ids.source_id}`);
});

test.each([true, false])("an import wipes no override (the source has an app id: %s)", async (hasAppId) => {
  const shop = await openAccount(harness);
  const { api, app, account, ids } = shop;
  if (!hasAppId) await api("PATCH", `/v1/sources/${ids.source_id}`, { app_id: null });
  const theirs = await elsewhere(shop);
  account.subscriptions.set(app.id, theirs);
  const number = harness.graph.addNumber(account, { overrides: new Map([[app.id, theirs]]) });
  const { body } = await api("POST", "/v1/connections/import", ids);
  expect([account.subscriptions.get(app.id), number.overrides.get(app.id)]).toEqual([theirs, theirs]);
  expect(body.connections[0].route).toMatchObject({ in_force: "phone_number", in_sync: false });
});

test("an import with a mistyped app id wipes no override, and names the id", async () => {
  const shop = await openAccount(harness);
  const { api, app, account, ids } = shop;
  await api("PATCH", `/v1/sources/${ids.source_id}`, { app_id: "404" });
  const theirs = await elsewhere(shop);
  account.subscriptions.set(app.id, theirs);
  harness.graph.addNumber(account);
  expect((await api("POST", "/v1/connections/import", ids)).body.error.message).toMatch(/app_id/);
  expect(account.subscriptions.get(app.id)).toEqual(theirs);
});

test.each([true, false])(
  "an import subscribes beside another app's override (app id: %s)",
  async (hasAppId) => {
    const shop = await openAccount(harness);
    const { api, app, account, ids } = shop;
    if (!hasAppId) await api("PATCH", `/v1/sources/${ids.source_id}`, { app_id: null });
    account.subscriptions.set(harness.graph.addApp().id, await elsewhere(shop));
    harness.graph.addNumber(account);
    expect((await api("POST", "/v1/connections/import", ids)).body.added).toBe(1);
    expect(account.subscriptions.has(app.id)).toBe(true);
  },
);

test("deleting leaves the overrides that something else has taken since they were read", async () => {
  const shop = await openAccount(harness);
  const { api, app, account, source } = shop;
  const [number, theirs] = [await shop.addDirectNumber(), await elsewhere(shop)];
  await api("POST", `/v1/sources/${source.id}/accounts/${account.id}/override`);
  number.overrides.set(app.id, theirs);
  account.subscriptions.set(app.id, theirs);
  expect((await api("DELETE", `/v1/sources/${source.id}`)).status).toBe(200);
  expect([number.overrides.get(app.id), account.subscriptions.get(app.id)]).toEqual([theirs, theirs]);
});

test("an import says what is wrong with the token or the account, and never repeats the token", async () => {
  const { api, ids } = await openAccount(harness);
  const importing = async (more = {}) =>
    (await api("POST", "/v1/connections/import", { ...ids, ...more })).body.error;
  expect((await importing({ waba_id: "404" })).details.reason).toBe("unknown_object");
  await api("PATCH", `/v1/sources/${ids.source_id}`, { access_token: "EAAmistyped" });
  expect((await importing()).details).toMatchObject({ meta_message: "Malformed access token [token]" });
  await api("PATCH", `/v1/sources/${ids.source_id}`, { access_token: null });
  expect(await importing()).toMatchObject({ code: "conflict", details: { reason: "access_token_missing" } });
});

test("a number first seen in a payload is added as inbox, once, and again after it is deleted", async () => {
  const { api, account, ids, post } = await openAccount(harness);
  const to = { phoneNumberId: "4242", wabaId: account.id };
  const list = async () => (await api("GET", "/v1/connections?phone_number_id=4242")).body.data;
  await Promise.all([post(textMessage(to)), post(textMessage(to), harness.addServices())]);
  expect(await list()).toMatchObject([
    { ...ids, mode: "inbox", display_phone_number: "12025550100", route: { in_sync: null } },
  ]);
  expect((await api("POST", "/v1/connections", { ...ids, phone_number_id: "4242" })).status).toBe(409);
  await api("DELETE", `/v1/connections/${(await list())[0].id}`);
  expect(await post(textMessage(to))).toBe(200);
  expect(await list()).toHaveLength(1);
});

test("a connection whose mode cannot be set is not added", async () => {
  const { api, ids, addReceiver } = await openAccount(harness);
  const direct = { mode: "direct", destination_url: (await addReceiver()).url, verify_token: "t" };
  const { body } = await api("POST", "/v1/connections", { ...ids, phone_number_id: "404", ...direct });
  expect(body.error.details.fields).toMatchObject([{ path: "phone_number_id" }]);
  expect((await api("GET", "/v1/connections")).body.data).toEqual([]);
});

test("an account's override brings messages to Postern past another callback, and can be cleared", async () => {
  const shop = await openAccount(harness);
  const { api, app, account, source } = shop;
  app.callback = await elsewhere(shop);
  const number = await shop.addNumber();
  const path = `/v1/sources/${source.id}/accounts/${account.id}/override`;
  expect((await number.read()).route).toMatchObject({ in_force: "application", in_sync: false });

  harness.graph.fail(`POST /${account.id}/subscribed_apps`, "ignore");
  expect((await api("POST", path)).body.error.details.reason).toBe("not_applied");
  expect((await api("POST", path)).body).toMatchObject({
    override_url: source.ingest_url,
    connections: [{ route: { in_force: "whatsapp_business_account", in_sync: true } }],
  });
  expect((await harness.graph.deliver(app, textMessage(number.to)))?.url).toBe(source.ingest_url);
  expect((await harness.graph.deliver(app, templateUpdate(number.to)))?.url).toBe(app.callback.url);
  expect((await api("DELETE", path)).body).toMatchObject({
    override_url: null,
    connections: [{ route: { in_sync: false } }],
  });
});

test("the hourly check finds drift, alerts once, and a repair ends it", async () => {
  const { id, api, app, addDirectNumber, events } = await openAccount(harness);
  const number = await addDirectNumber();
  const alerts = () => harness.services.db.alertTopic.findMany({ where: { workspaceId: id } });
  number.overrides.delete(app.id);
  await checkDueRoutes(harness.services);
  expect((await number.read()).route.in_sync).toBe(true);

  await anHourLater();
  await anHourLater();
  expect((await number.read()).route).toMatchObject({ in_force: "application", in_sync: false });
  expect(await alerts()).toMatchObject([
    { kind: "route_drifted", subjectId: number.connectionId, untold: 1 },
  ]);
  const updates = (await events()).filter(({ type }) => type === "connection.updated");
  expect(updates.map(({ data }) => data.connection.route.in_sync)).toEqual([true, false]);

  expect((await api("POST", `${number.path}/repair`)).body.route).toMatchObject({
    in_sync: true,
    problem: null,
  });
  expect(number.override()).toBe(number.receiver.url);
});

test("a repair of a stored number changes the least that reaches Postern", async () => {
  const shop = await openAccount(harness);
  const { api, app, account, source } = shop;
  const [number, theirs] = [await shop.addNumber(), await elsewhere(shop)];
  async function repaired() {
    expect((await api("POST", `${number.path}/check`)).body.route.in_sync).toBe(false);
    expect((await api("POST", `${number.path}/repair`)).body.route.in_sync).toBe(true);
    return [number.override(), account.subscriptions.get(app.id)];
  }

  account.subscriptions.delete(app.id);
  expect(await repaired()).toEqual([undefined, undefined]);
  number.overrides.set(app.id, theirs);
  expect(await repaired()).toEqual([undefined, undefined]);
  account.subscriptions.set(app.id, theirs);
  expect(await repaired()).toEqual([source.ingest_url, theirs]);
  await api("DELETE", number.path);
  expect(number.override()).toBeUndefined();
});

test("a check that fails keeps the last route, says why, and spares Meta the account's other calls", async () => {
  const { api, account, addNumber } = await openAccount(harness);
  const numbers = [await addNumber(), await addNumber()];
  harness.graph.fail(`GET /${account.id}/subscribed_apps`, { code: 80007 });
  harness.graph.calls.length = 0;
  await anHourLater();
  for (const number of numbers) {
    expect((await number.read()).route).toMatchObject({
      in_sync: true,
      check_error: expect.stringMatching(/rate/),
    });
    expect(harness.graph.calls.map(({ path }) => path)).not.toContain(`/${number.id}`);
  }
  expect((await api("POST", `${numbers[0]!.path}/check`)).body.route.check_error).toBeNull();
});

test("a fault of the whole account shows on all its numbers at once, and so does its end", async () => {
  const shop = await openAccount(harness);
  const { api, app, account, events } = shop;
  const [checked, other, direct] = [
    await shop.addNumber(),
    await shop.addNumber(),
    await shop.addDirectNumber(),
  ];
  const ofOtherAccount = await shop.addNumber({ account: harness.graph.addAccount() });
  const inSync = () =>
    Promise.all(
      [checked, other, direct, ofOtherAccount].map(async ({ read }) => (await read()).route.in_sync),
    );

  account.subscriptions.delete(app.id);
  harness.graph.calls.length = 0;
  await api("POST", `${checked.path}/check`);
  expect([await inSync(), harness.graph.calls.length]).toEqual([[false, false, false, true], 2]);
  expect((await other.read()).route.problem).toMatch(/not subscribed/);
  await api("POST", `${other.path}/repair`);
  expect(await inSync()).toEqual([true, true, true, true]);

  account.subscriptions.set(app.id, await elsewhere(shop));
  await api("POST", `${direct.path}/check`);
  expect(await inSync()).toEqual([false, false, true, true]);
  const told = (await events()).filter(({ data }) => data.connection?.id === checked.connectionId);
  expect(told.map(({ data }) => data.connection.route.in_sync)).toEqual([false, true, false]);
});

test("the hourly check of one number alerts for the account's others, whose own is not due", async () => {
  const { id, app, account, addNumber } = await openAccount(harness);
  await addNumber();
  harness.clock.advance(HOUR / 2);
  await addNumber();
  account.subscriptions.delete(app.id);
  harness.clock.advance(HOUR / 2);
  await checkDueRoutes(harness.services);
  expect(await harness.services.db.alertTopic.count({ where: { workspaceId: id } })).toBe(2);
});

test.each([
  ["inbox", "the account's override"],
  ["forward", "the account's override"],
  ["inbox", "the app's callback"],
])("going from direct to %s brings the messages to Postern when another tool has %s", async (mode, level) => {
  const shop = await openAccount(harness);
  const { app, account, source } = shop;
  const [number, theirs] = [await shop.addDirectNumber(), await elsewhere(shop)];
  if (level === "the app's callback") app.callback = theirs;
  else account.subscriptions.set(app.id, theirs);
  const change = { mode, ...(mode === "forward" && { destination_url: number.receiver.url }) };
  const goesTo = async () => (await harness.graph.deliver(app, textMessage(number.to)))?.url;

  harness.graph.fail(`POST /${number.id}`, { code: 2200 });
  expect([(await number.change(change)).status, await goesTo()]).toEqual([502, number.receiver.url]);
  expect((await number.change(change)).body).toMatchObject({ mode, route: { in_sync: true } });
  expect(await goesTo()).toBe(source.ingest_url);
});

test("deleting a connection says so when that hands its messages to another tool", async () => {
  const shop = await openAccount(harness);
  const { api, app, account } = shop;
  const [first, direct, stored] = [
    await shop.addDirectNumber(),
    await shop.addDirectNumber(),
    await shop.addNumber(),
  ];
  expect((await api("DELETE", first.path)).body).toEqual({ id: first.connectionId, deleted: true });
  const theirs = await elsewhere(shop);
  account.subscriptions.set(app.id, theirs);
  await api("POST", `${stored.path}/repair`);
  for (const { path } of [direct, stored])
    expect((await api("DELETE", path)).body.handed_to).toBe(theirs.url);
});
