import { expect, test } from "vitest";
import { enterPortal, openAgency } from "@/e2e/support/agency";
import { reachableHarness } from "@/e2e/support/connected";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { callApi } from "@/e2e/support/harness";
import { manyMessages, textMessage, together } from "@/e2e/support/meta-bodies";
import { addPerson, tokenIn } from "@/e2e/support/people";
import { finishTasks } from "@/e2e/support/pipeline";
import { MAX_CLIENTS } from "@/lib/access/clients/schemas";
import { after, HOUR, SECOND } from "@/lib/base/clock";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";

const harness = reachableHarness();

test("a client is labelled, found, changed, and has no clients or sources", async () => {
  const { api, addClient } = await openAgency(harness);
  const client = await addClient({
    external_id: " shop-1 ",
    metadata: { plan: "gold" },
    access_token: "a-secret-token",
  });
  const other = await addClient();
  const found = await api("GET", "/v1/clients?external_id=shop-1");
  expect(found.body.data).toMatchObject([
    { id: client.id, metadata: { plan: "gold" }, has_access_token: true },
  ]);
  expect(found.text).not.toContain("a-secret-token");
  expect((await api("GET", `/v1/clients?waba_id=${other.account.id}`)).body.data).toMatchObject([
    { id: other.id },
  ]);
  const firstPage = (await api("GET", "/v1/clients?limit=1")).body;
  expect((await api("GET", `/v1/clients?cursor=${firstPage.next_cursor}`)).body.data).toMatchObject([
    { id: client.id },
  ]);

  expect((await api("PATCH", other.path, { external_id: "shop-1" })).status).toBe(409);
  expect((await api("PATCH", client.path, { name: "New", expected: { name: "Other" } })).status).toBe(409);
  expect((await api("PATCH", client.path, { name: "New", access_token: null })).body).toMatchObject({
    name: "New",
    external_id: "shop-1",
    waba_ids: [client.account.id],
    has_access_token: false,
  });
  expect((await client.asParent("POST", "/v1/clients", { name: "Sub", waba_ids: [] })).status).toBe(409);
  expect((await client.api("POST", "/v1/sources", { name: "Own", app_secret: "s" })).status).toBe(409);
});

test("of two clients that ask for one account at once, one gets it, and the limit holds", async () => {
  const { api, id } = await openAgency(harness);
  const add = (waba_ids: string[]) => api("POST", "/v1/clients", { name: "Shop", waba_ids });
  const statuses = async (calls) => (await Promise.all(calls)).map(({ status }) => status).sort();
  expect(await statuses([add(["7"]), add(["8", "7"])])).toEqual([201, 409]);

  const filler = { name: "Filler", parentId: id, createdAt: harness.clock.now() };
  await harness.services.db.workspace.createMany({ data: Array(MAX_CLIENTS - 2).fill(filler) });
  expect(await statuses([add([]), add([])])).toEqual([201, 409]);
  expect((await add([])).body.error.code).toBe("limit_reached");
});

test("the parent's people have their role in a client, whose audit log names them", async () => {
  const agency = await openAgency(harness);
  const client = await agency.addClient();
  const inClient = { "postern-workspace": ` ${client.id.toUpperCase()}` };
  const [owner, viewer] = [
    await addPerson(harness, agency, "owner"),
    await addPerson(harness, agency, "viewer"),
  ];
  expect((await viewer.api("GET", "/v1/me", undefined, inClient)).body).toMatchObject({
    workspace: { id: client.id },
    role: "viewer",
    parent: { id: agency.id },
  });
  expect((await viewer.api("PATCH", "/v1/settings", { retention_days: 30 }, inClient)).status).toBe(403);
  expect((await owner.api("PATCH", "/v1/settings", { retention_days: 30 }, inClient)).status).toBe(200);
  expect((await agency.api("GET", "/v1/settings")).body.retention_days).toBe(90);
  expect((await client.api("GET", "/v1/audit-log?action=settings.updated")).body.data).toMatchObject([
    { actor: { name: owner.email } },
  ]);

  const own = await addPerson(harness, client, "owner");
  expect((await own.api("GET", "/v1/me")).body.parent).toEqual({ id: null, name: "Test" });
  expect((await own.api("POST", "/v1/workspaces", { name: "Mine" })).status).toBe(403);
  expect((await owner.api("DELETE", `/v1/members/${own.id}`, undefined, inClient)).status).toBe(200);
});

test("a portal link is read any number of times, used once, and its visit ends after 8 hours", async () => {
  const agency = await openAgency(harness);
  const client = await agency.addClient();
  const preview = async ({ url }) =>
    (await callApi(harness.services, "POST", "/v1/portal-links/preview", { token: tokenIn(url) })).body;
  const [link, late] = [await client.portalLink({ role: "Viewer" }), await client.portalLink()];
  expect([await preview(link), await preview(link)]).toMatchObject([
    { status: "ready" },
    { status: "ready", role: "viewer" },
  ]);

  const entered = await Promise.all([enterPortal(harness, link.url), enterPortal(harness, link.url)]);
  const [visitor, ...others] = entered.filter(Boolean);
  expect(others).toEqual([]);
  expect((await preview(link)).status).toBe("used");
  expect((await visitor!.api("GET", "/v1/me")).body).toMatchObject({
    workspace: { id: client.id },
    role: "viewer",
  });
  expect((await visitor!.api("POST", "/v1/webhooks", {})).status).toBe(403);

  harness.clock.advanceTo(after(harness.clock.now(), HOUR + SECOND));
  expect(await enterPortal(harness, late.url)).toBeUndefined();
  expect(await preview(late)).toMatchObject({ status: "expired", parent_name: "Test" });
  expect((await visitor!.api("GET", "/v1/events")).status).toBe(200);
  harness.clock.advanceTo(after(harness.clock.now(), 7 * HOUR));
  expect((await visitor!.api("GET", "/v1/events")).status).toBe(401);

  const [used, unused] = [await client.portalLink(), await client.portalLink()];
  const another = await enterPortal(harness, used.url);
  expect((await agency.api("DELETE", `${client.path}/portal-links`)).body).toEqual({
    links_revoked: 1,
    visits_ended: 1,
  });
  expect((await another!.api("GET", "/v1/events")).status).toBe(401);
  expect(await enterPortal(harness, unused.url)).toBeUndefined();
});

test("deleting a client signs its people out at once, and a task leaves no row of it", async () => {
  const agency = await openAgency(harness);
  await agency.addEndpoint({ for_clients: true });
  const [client, sibling] = [await agency.addClient({ external_id: "gone" }), await agency.addClient()];
  const people = [
    client,
    await addPerson(harness, client, "owner"),
    await enterPortal(harness, (await client.portalLink()).url),
  ];
  await agency.post(together(manyMessages(700, { ...client.to, text: "erase-me" }), textMessage(sibling.to)));
  await followLogs(harness.services, inboxFollower);

  expect((await agency.api("DELETE", client.path)).status).toBe(200);
  for (const person of people) expect((await person!.api("GET", "/v1/events")).status).toBe(401);
  expect((await client.asParent("GET", "/v1/events")).status).toBe(404);
  expect((await agency.api("GET", "/v1/clients")).body.data).toMatchObject([{ id: sibling.id }]);
  expect((await agency.api("GET", "/v1/unassigned-accounts")).body.data).toMatchObject([
    { waba_id: client.account.id },
  ]);
  await agency.addClient({ external_id: "gone", waba_ids: [client.account.id] });

  await finishTasks(harness.services);
  expect(await tablesHolding(harness.services, "erase-me")).toEqual([]);
  const namingIt = (await tablesHolding(harness.services, client.id)).filter((table) => !table.includes("."));
  expect(namingIt).toEqual(["audit_entries", "tasks"]);
  const unfinished = await harness.services.db.delivery.count({ where: { finishedAt: null } });
  expect(await harness.services.db.backlogEntry.count({ where: { members: null } })).toBe(unfinished);
  expect(await sibling.events()).toHaveLength(1);
});
