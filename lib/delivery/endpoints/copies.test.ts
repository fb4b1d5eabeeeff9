import Stripe from "stripe";
import { expect, test } from "vitest";
import { openAgency } from "@/e2e/support/agency";
import { reachableHarness } from "@/e2e/support/connected";
import { manyMessages, textMessage, together } from "@/e2e/support/meta-bodies";
import { after, MINUTE, SECOND } from "@/lib/base/clock";
import { checkConditions } from "@/lib/monitoring/alerts/check-conditions";

const harness = reachableHarness({ worker: true, env: { POSTERN_MAX_ENDPOINTS: "1" } });
const copyIn = async (client) =>
  (await client.asParent("GET", "/v1/webhooks")).body.data.find((each) => each.parent_endpoint_id);
const workspacesAt = ({ arrivals }) => arrivals.map(({ headers }) => headers["postern-workspace"]);

test("a for_clients endpoint gets present and future clients' events under its one secret, and follows changes", async () => {
  const agency = await openAgency(harness);
  const early = await agency.addClient();
  const shared = await agency.addEndpoint({
    for_clients: true,
    event_types: ["message.*"],
    external_id: "crm",
  });
  const late = await agency.addClient();
  await agency.post(together(textMessage(early.to), textMessage(late.to), textMessage()));
  await expect
    .poll(() => workspacesAt(shared.receiver).sort())
    .toEqual([agency.id, early.id, late.id].sort());

  const { secret } = (await agency.api("POST", `${shared.path}/rotate-secret`, { overlap_hours: 0 })).body;
  const moved = await agency.addReceiver();
  await agency.api("PATCH", shared.path, { url: moved.url, headers: { "x-key": "k" } });
  await agency.post(textMessage(late.to));
  await expect.poll(() => moved.arrivals).toHaveLength(1);
  const [{ text, headers }] = moved.arrivals;
  expect(headers["x-key"]).toBe("k");
  expect(() =>
    Stripe.webhooks.signature!.verifyHeader(text, headers["x-whabuzz-signature"]!, secret),
  ).not.toThrow();

  const copyPath = `/v1/webhooks/${(await copyIn(late)).id}`;
  expect((await late.asParent("PATCH", copyPath, { description: "x" })).status).toBe(409);
  expect((await late.asParent("DELETE", copyPath)).status).toBe(409);
  expect((await late.api("POST", "/v1/webhooks", { url: moved.url, for_clients: true })).status).toBe(422);
  expect((await late.api("POST", "/v1/webhooks", { url: moved.url, external_id: "crm" })).status).toBe(201);
  expect((await agency.api("GET", "/v1/webhooks?external_id=crm")).body.data).toMatchObject([
    { id: shared.id },
  ]);
});

test("each client has a circuit and a backlog of its own, which the parent sees worst first", async () => {
  const agency = await openAgency(harness);
  const shared = await agency.addEndpoint({ for_clients: true, no_retry_statuses: [410] });
  const [well, failing, dead] = [
    await agency.addClient({ name: "A" }),
    await agency.addClient({ name: "B" }),
    await agency.addClient({ name: "C" }),
  ];
  shared.receiver.onEvent = ({ headers }) =>
    ({ [failing.id]: 500, [dead.id]: 410 })[headers["postern-workspace"]] ?? 200;
  await agency.post(together(manyMessages(8, failing.to), textMessage(dead.to)));
  await expect.poll(async () => (await copyIn(failing)).circuit).toBe("open");
  await agency.post(textMessage(well.to));
  await expect.poll(() => workspacesAt(shared.receiver)).toContain(well.id);

  const health = async (query = "") => (await agency.api("GET", `/v1/client-health?${query}`)).body;
  await expect.poll(health).toMatchObject({
    total: 3,
    unhealthy: 2,
    data: [
      { id: dead.id, health: "dead", dead: 1 },
      {
        id: failing.id,
        health: "failing",
        backlog: 8,
        shared_endpoints: [{ parent_endpoint_id: shared.id, circuit: "open" }],
      },
      { id: well.id, health: "healthy", backlog: 0, last_event_at: expect.any(String) },
    ],
  });
  expect((await health(`search=${well.account.id}`)).data).toMatchObject([{ id: well.id }]);
  expect(await health("limit=1&cursor=1")).toMatchObject({ data: [{ id: failing.id }], next_cursor: "2" });

  const alerts = async () => (await agency.api("GET", "/v1/alerts?kind=deliveries_dead")).body.data;
  await expect.poll(alerts).toMatchObject([
    {
      subject_id: shared.id,
      status: "open",
      facts: expect.arrayContaining([{ label: "Clients", value: "C" }]),
    },
  ]);
  expect((await dead.asParent("GET", "/v1/alerts")).body.data).toEqual([]);

  shared.receiver.onEvent = 200;
  const replay = await dead.asParent("POST", `/v1/webhooks/${(await copyIn(dead)).id}/replay`, {
    status: ["dead"],
  });
  expect(replay.body.queued).toBe(1);
  await expect
    .poll(async () => (await checkConditions(harness.services), alerts()))
    .toMatchObject([{ status: "resolved" }]);
  await agency.api("PATCH", shared.path, { status: "disabled" });
  expect((await copyIn(well)).status).toBe("disabled");
  await agency.api("PATCH", shared.path, { for_clients: false });
  expect(await copyIn(well)).toBeUndefined();
  await expect
    .poll(async () => (await failing.asParent("GET", "/v1/webhook-deliveries?status=cancelled")).body.data)
    .toHaveLength(8);
});

test("all clients together keep to the one rate limit", async () => {
  const agency = await openAgency(harness);
  const shared = await agency.addEndpoint({ for_clients: true, rate_limit_per_second: 20 });
  const clients = [await agency.addClient(), await agency.addClient(), await agency.addClient()];
  const startedAt = harness.clock.now();
  await agency.post(together(...clients.map(({ to }) => manyMessages(8, to))));
  await expect.poll(() => shared.receiver.arrivals).toHaveLength(24);
  const { nextSendAt } = await harness.services.db.endpoint.findUniqueOrThrow({ where: { id: shared.id } });
  expect(nextSendAt!.getTime() - startedAt.getTime()).toBeGreaterThanOrEqual(24 * 50);
});

test("a receiver that is down for every client makes one alert, and its recovery one more", async () => {
  const agency = await openAgency(harness);
  const shared = await agency.addEndpoint({ for_clients: true });
  const clients = [await agency.addClient(), await agency.addClient()];
  shared.receiver.onEvent = 500;
  await agency.post(together(...clients.map(({ to }) => manyMessages(6, to))));
  for (const client of clients) await expect.poll(async () => (await copyIn(client)).circuit).toBe("open");

  async function alerts() {
    await checkConditions(harness.services);
    return (await agency.api("GET", "/v1/alerts?kind=circuit_open,circuit_closed")).body.data;
  }
  await agency.jumpTo(after(harness.clock.now(), 16 * MINUTE));
  await expect.poll(alerts).toMatchObject([{ kind: "circuit_open", status: "open" }]);
  shared.receiver.onEvent = 200;
  await expect
    .poll(async () => (await agency.jumpTo(after(harness.clock.now(), 5 * SECOND)), alerts()))
    .toMatchObject([{ kind: "circuit_closed" }, { kind: "circuit_open", status: "resolved" }]);
});
