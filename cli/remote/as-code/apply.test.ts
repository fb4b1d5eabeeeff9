import { expect, test } from "vitest";
import { openAsCode } from "@/e2e/support/as-code";
import { clientOf } from "@/e2e/support/harness";
import { textMessage } from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { verify } from "@/receiver";

const harness = sharedHarness({ env: { POSTERN_MAX_ENDPOINTS: "3" } });

async function open() {
  const world = await openAsCode(harness);
  const receiver = await world.addReceiver();
  const endpoint = (name: string, more = "") =>
    `  - external_id: ${name}\n    url: ${receiver.url}/${name}\n${more.replace(/^(?=.)/gm, "    ")}\n`;
  async function expectNoChanges(yaml: string, options = {}) {
    expect(await world.apply(yaml, { prune: true, ...options })).toMatchObject({
      stdout: "No changes.\n",
      exitCode: 0,
    });
    expect(world.changes).toEqual([]);
  }
  return { world, receiver, endpoint, expectNoChanges };
}

const isSignedWith = (secret: string, { text, headers }: any) =>
  Promise.resolve()
    .then(() => verify(text, headers, secret))
    .then(
      () => true,
      () => false,
    );

test("what was made in the console is pulled with no secret, applies with no change, and fits an empty workspace", async () => {
  const { world, receiver, expectNoChanges } = await open();
  const { secret } = await world.addEndpoint({
    description: "Costs ${PRICE}: #1\n\n",
    headers: { Authorization: "Bearer hunter2" },
    filter: { "data.message.type": { $in: ["text"] } },
    transform: "export default ({ type }) =>\r\n  ({ body: `${type}` });\n\n",
    metadata: { "<<": "no", id: "12345678901234567891" },
    for_clients: true,
  });
  const paused = await world.addEndpoint({
    format: "meta",
    verify_token: "token-of-mine",
    include_raw: false,
  });
  await world.api("PATCH", paused.path, { status: "disabled" });
  const shop = { name: "Shop", waba_ids: ["12345678901234567891"], access_token: "EAAG-token" };
  const { id } = (await world.api("POST", "/v1/clients", shop)).body;
  receiver.onPing = 500;
  await world.api("POST", "/v1/webhooks", { url: receiver.url }, { "postern-workspace": id });
  await world.api("PATCH", "/v1/settings", { retention_days: 30, alert_emails: ["ops@example.com"] });

  const yaml = await world.pull({ apiKey: await world.addKey("read") });
  for (const hidden of [secret, "hunter2", "token-of-mine", "EAAG-token"]) expect(yaml).not.toContain(hidden);
  await expectNoChanges(yaml);

  const other = await open();
  const names = [...yaml.matchAll(/\$\{(\w+):-stored\}/g)].map(([, name]) => name!);
  const refused = await other.world.apply(yaml);
  for (const name of names) expect(refused.stderr).toContain(`Set the environment variable ${name}.`);
  expect([names.length, other.world.changes]).toEqual([2, []]);
  const env = Object.fromEntries(names.map((name) => [name, "another"]));
  expect(await other.world.apply(yaml, { env })).toMatchObject({ exitCode: 0 });
  expect(await other.world.pull()).toBe(yaml);
  await other.expectNoChanges(yaml);
});

test("naming what has no external_id takes it over, unless that would be a guess", async () => {
  const { world, receiver, endpoint } = await open();
  const add = async (name: string) =>
    (await world.api("POST", "/v1/webhooks", { url: `${receiver.url}/${name}` })).body.id;
  const id = await add("crm");
  const client = (await world.api("POST", "/v1/clients", { name: "Shop", waba_ids: ["1022"] })).body;
  await world.apply(
    `endpoints:\n${endpoint("crm")}clients: [{ external_id: shop, name: Shop, waba_ids: [1022] }]`,
  );
  expect(await world.list("/v1/webhooks")).toMatchObject([{ id, external_id: "crm" }]);
  expect(await world.list("/v1/clients")).toMatchObject([{ id: client.id, external_id: "shop" }]);

  const twins = [await add("twin"), await add("twin")];
  const { stderr } = await world.apply(`endpoints:\n${endpoint("twin")}`);
  expect(stderr).toMatch(/^postern.yaml:2: external_id: Several/);
  for (const twin of twins) expect(stderr).toContain(twin);
});

test("a secret is applied when it changes and only then, and is never printed", async () => {
  const { world, receiver, expectNoChanges } = await open();
  const yaml = `endpoints:
  - external_id: crm
    url: ${receiver.url}/crm?key=\${KEY}
    secret: \${SECRET}
    headers:
      X-Key: \${KEY}
clients: [{ external_id: shop, name: Shop, waba_ids: [], access_token: "\${KEY}" }]`;
  for (const [KEY, SECRET] of [
    ["hidden-key-1", "hidden-secret-1"],
    ["hidden-key-2", "hidden-secret-2"],
  ] as const) {
    const { stdout, stderr, exitCode } = await world.apply(yaml, { env: { KEY, SECRET } });
    expect([exitCode, stdout + stderr]).toEqual([0, expect.not.stringContaining("hidden")]);
    const [{ id }] = await world.list("/v1/webhooks");
    await world.api("POST", `/v1/webhooks/${id}/test`, {});
    expect(receiver.arrivals.at(-1)).toMatchObject({
      path: `/hook/crm?key=${KEY}`,
      headers: { "x-key": KEY },
    });
    expect(await isSignedWith(SECRET, receiver.arrivals.at(-1))).toBe(true);
    const row = await harness.services.db.workspace.findFirstOrThrow({ where: { parentId: world.id } });
    expect(harness.services.vault.open(row.sealedAccessToken!)).toBe(KEY);
    await expectNoChanges(yaml, { env: { KEY, SECRET } });
  }
});

test("a secret and a format change together, whichever of them cannot take the other's old value", async () => {
  const { world, endpoint, expectNoChanges } = await open();
  for (const fields of [
    "secret: plain-words-1",
    `format: standard\nsecret: whsec_${Buffer.alloc(32, 7).toString("base64")}`,
    "secret: plain-words-2",
  ]) {
    const yaml = `endpoints:\n${endpoint("crm", fields)}`;
    expect(await world.apply(yaml)).toMatchObject({
      exitCode: 0,
      stdout: expect.not.stringContaining("whsec"),
    });
    await expectNoChanges(yaml);
  }
});

test("a read key can plan, and learns nothing of a header", async () => {
  const { world, endpoint } = await open();
  await world.apply(`endpoints:\n${endpoint("crm", "headers: { X-Key: weak }")}`);
  const apiKey = await world.addKey("read");
  const { api } = clientOf(harness.services, { authorization: `Bearer ${apiKey}` });
  expect((await api("GET", "/v1/webhooks")).body.data[0].fingerprints.headers).toEqual({
    "X-Key": "********",
  });
  const yaml = `endpoints:\n${endpoint("crm", "headers: { X-Key: weak }\nordering: conversation")}`;
  expect(await world.apply(yaml, { apiKey, dryRun: true })).toEqual({
    stdout: '~ update endpoint crm\n    ordering: "none" -> "conversation"\nPlan: 1 to update.\n',
    stderr: expect.stringContaining("This key may only read"),
    exitCode: 0,
  });
  expect([(await world.apply(yaml, { apiKey })).exitCode, world.changes]).toEqual([1, []]);
});

test("a failed ping shows the secret, fails the run, spares the old endpoint, and is sent again", async () => {
  const { world, receiver, endpoint, expectNoChanges } = await open();
  await world.apply(`endpoints:\n${endpoint("old")}`);
  const yaml = `endpoints:\n${endpoint("new")}`;
  const answerPing = receiver.onPing;
  receiver.onPing = 404;
  const first = await world.apply(yaml, { prune: true });
  expect(first).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/Not finished: endpoint new.*404/),
  });
  const [secret] = /whsec_\S+/.exec(first.stdout)!;
  expect(await world.list("/v1/webhooks")).toMatchObject([
    { status: "active" },
    { status: "pending_verification" },
  ]);

  receiver.onPing = answerPing;
  expect(await world.apply(yaml, { prune: true })).toMatchObject({
    exitCode: 0,
    stdout: expect.not.stringContaining("whsec"),
  });
  expect(await isSignedWith(secret, receiver.pings.at(-1))).toBe(true);
  expect(await world.list("/v1/webhooks")).toMatchObject([{ external_id: "new", status: "active" }]);
  await expectNoChanges(yaml);
});

test("a field that is taken out goes back to its default, but for the retention", async () => {
  const { world, endpoint, expectNoChanges } = await open();
  const fields = `status: Disabled\ndescription: CRM\nevent_types: [Message.Inbound, template.*]\nphone_number_ids: [1065]
headers: { X-Key: k }\nmax_concurrency: 2\nrate_limit_per_second: 5\nfilter: { seq: 1 }\nordering: conversation
transform: "export default (body) => ({ body })"\ntimeout_ms: 5000\nno_retry_statuses: [422, 400]
verification: none\nbacklog_alert_minutes: null\nfor_clients: true\nmetadata: { team: sales }\nformat: cosend\ninclude_raw: false`;
  const full = `settings: { retention_days: 365, alert_emails: [Ops@Example.com] }\nendpoints:\n${endpoint("crm", fields)}`;
  await world.apply(full);
  await expectNoChanges(full);
  await world.apply(`settings: {}\nendpoints:\n${endpoint("crm")}`);
  const fresh = await world.addEndpoint();
  const [
    { id, url, external_id, fingerprints, verified_at, last_verification, created_at, updated_at, ...rest },
  ] = await world.list("/v1/webhooks");
  expect(await fresh.read()).toMatchObject(rest);
  expect((await world.api("GET", "/v1/settings")).body).toMatchObject({
    retention_days: 365,
    alert_emails: [],
  });
});

test("the plan says what would be erased, and nothing is deleted without --prune", async () => {
  const { world, endpoint } = await open();
  await world.apply(
    `endpoints:\n${endpoint("crm")}clients: [{ external_id: shop, name: Bakery, waba_ids: [] }]`,
  );
  await world.post(textMessage());
  harness.clock.advanceTo(new Date(harness.clock.now().getTime() + 40 * 86_400_000));
  const yaml = "settings: { retention_days: 30 }\nclients: []";
  const { stdout } = await world.apply(yaml, { prune: true, dryRun: true });
  expect(stdout).toContain("! ERASES for good all that is over 30 days old, which now is 1 event,");
  expect(stdout).toContain("- delete endpoint crm\n  ! CANCELS its unfinished deliveries: 1.");
  expect(stdout).toContain("- delete client shop\n  ! ERASES Bakery for good: all its events");
  expect(world.changes).toEqual([]);

  expect((await world.apply("endpoints: []")).stdout).toMatch(
    /keep endpoint crm.*\n.*keep client shop.*\nNo changes/,
  );
  expect((await world.apply("endpoints: []\nclients:", { prune: true })).stderr).toContain(
    'write "clients: []"',
  );
  expect(world.changes).toEqual([]);
  await world.apply(yaml, { prune: true });
  expect([await world.list("/v1/webhooks"), await world.list("/v1/clients")]).toEqual([[], []]);
});

test("what only Postern can judge is reported with its line before anything changes", async () => {
  const { world, endpoint } = await open();
  await world.apply(
    `endpoints:\n${endpoint("a")}clients: [{ external_id: old, name: Old, waba_ids: [1022] }]`,
  );
  const { stderr } = await world.apply(`settings: { retention_days: 180 }
endpoints:
  - { external_id: b, url: "http://crm.example.com/" }
  - { external_id: c, url: "https://crm.example.com/" }
  - { external_id: d, url: "https://crm.example.com/" }
clients:
  - { external_id: new, name: New, waba_ids: [1022] }
`);
  expect(stderr.split("\n")).toEqual([
    expect.stringMatching(/^postern.yaml:3: url: Use https/),
    expect.stringMatching(/^postern.yaml:5: A workspace can have 3 endpoints.*counting 1 that only --prune/),
    expect.stringMatching(/^postern.yaml:7: waba_ids: The account 1022 belongs to the client old/),
    "3 mistakes. Nothing was changed.",
  ]);
  expect(world.changes).toEqual([]);
});

test("at the limit, only as many are deleted first as make room", async () => {
  const { world, endpoint } = await open();
  const yaml = (...names: string[]) => `endpoints:\n${names.map((name) => endpoint(name)).join("")}`;
  await world.apply(yaml("a", "b", "c"));
  expect((await world.apply(yaml("c", "d"), { prune: true })).exitCode).toBe(0);
  expect(world.changes.map((change) => change.split(" ")[0])).toEqual(["DELETE", "POST", "DELETE"]);
});

test("a connection's endpoint is neither pulled nor pruned", async () => {
  const { world, expectNoChanges } = await open();
  const { id } = await world.addEndpoint();
  const { db } = harness.services;
  const connection = { source_id: world.source.id, phone_number_id: "1065", waba_id: "1022" };
  const { body } = await world.api("POST", "/v1/connections", connection);
  await db.endpoint.update({ where: { id }, data: { connectionId: body.id } });
  const yaml = await world.pull();
  expect(yaml).not.toContain("endpoints");
  await expectNoChanges(yaml);
});

test("alert channels are made, changed by their secrets alone, and pulled without them", async () => {
  const { world, receiver, expectNoChanges } = await open();
  await world.api("POST", "/v1/alert-channels", { type: "slack", url: `${receiver.url}/hidden-1` });
  const yaml = `alert_channels:
  - external_id: chat
    type: slack
    url: ${receiver.url}/\${TOKEN}
  - { external_id: pager, type: pagerduty, routing_key: "\${TOKEN}", kinds: [backlog_old] }
  - { external_id: own, type: webhook, url: "${receiver.url}" }
`;
  const first = await world.apply(yaml, { env: { TOKEN: "hidden-1" } });
  expect(first.stdout).toMatch(/1 to update[^]*Created alert channel own.\n.*shown this once: whsec_/);
  const env = { TOKEN: "hidden-2" };
  expect((await world.apply(yaml, { env })).stdout).toContain(
    "chat\n    url: changed\n~ update alert channel pager\n    routing_key: changed\nPlan: 2 to update.",
  );
  const [chat] = await world.list("/v1/alert-channels");
  await world.api("POST", `/v1/alert-channels/${chat.id}/test`, {});
  expect(receiver.arrivals[0]!.path).toBe("/hook/hidden-2");
  await expectNoChanges(yaml, { env });

  const pulled = await world.pull();
  expect(pulled).toContain("type: pagerduty\n    routing_key: ${ALERT_CHANNEL_PAGER_ROUTING_KEY:-stored}\n");
  expect(first.stdout + pulled).not.toContain("hidden");
  await expectNoChanges(pulled);
  const retyped = await world.apply(yaml.replace("slack", "webhook"), { env });
  expect(retyped.stderr).toMatch(/^postern.yaml:3: type: This cannot change/);
});

test("an automation keeps its reply's words, and its hours compare as the API keeps them", async () => {
  const { world, expectNoChanges } = await open();
  const yaml = `automations:
  - external_id: away
    name: Away
    event_types: [message.inbound]
    hours: { time_zone: europe/berlin, when: closed, open: [{ days: [Friday, mon], from: 9:00, to: 17.30 }] }
    actions:
      - { type: reply, message: { type: text, text: { body: "From \${PRICE}" } } }
      - type: mark_read
`;
  await world.apply(`${yaml}    enabled: false\n    cooldown_minutes: 0\n`);
  await expectNoChanges(await world.pull());
  await world.apply(yaml);
  expect(await world.list("/v1/automations")).toMatchObject([
    {
      enabled: true,
      cooldown_minutes: 60,
      hours: { time_zone: "Europe/Berlin", open: [{ days: ["mon", "fri"], from: "09:00", to: "17:30" }] },
      actions: [{ message: { text: { body: "From ${PRICE}" } } }, { type: "mark_read" }],
    },
  ]);
  await expectNoChanges(yaml);
});
