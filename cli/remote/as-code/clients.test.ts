import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileWith, openAsCode } from "@/e2e/support/as-code";
import { textMessage } from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { packageRoot } from "@/lib/base/config/package";

const harness = sharedHarness({ env: { POSTERN_API_RATE_LIMIT: "100" } });

type World = Awaited<ReturnType<typeof openAsCode>>;

const holding = (accounts: Record<string, number[]>, more = "") =>
  `clients:\n${Object.entries(accounts)
    .map(([name, ids]) => `  - { external_id: ${name}, name: ${name}, waba_ids: [${ids}], ${more} }\n`)
    .join("")}`;

/** Not through the API, whose rate limit is low here. */
async function holdersIn({ id }: World) {
  const where = { parentId: id };
  const accounts = await harness.services.db.clientAccount.findMany({ where, include: { workspace: true } });
  return Object.fromEntries(accounts.map(({ wabaId, workspace }) => [wabaId, workspace.externalId]));
}

const aMinutePasses = () => harness.clock.advanceTo(new Date(harness.clock.now().getTime() + 60_000));

test("the guide's file sets up 40 shops, past the rate limit, and a second run changes nothing", async () => {
  const world = await openAsCode(harness);
  const receiver = await world.addReceiver();
  const guide = readFileSync(join(packageRoot, "docs/agency.md"), "utf8");
  const [example, oneMore] = [...guide.matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml!);
  const more = Array.from({ length: 37 }, (_, n) =>
    oneMore!.replace(/external_id: [\w-]+/, `external_id: shop-${n}`).replace(/\d{15}/, String(2000 + n)),
  );
  const yaml = (example + more.join("").replace(/^(?=.)/gm, "  ")).replace(
    /https:\/\/[\w.]+example\.com/g,
    receiver.url,
  );
  const env = { CRM_SECRET: "the-crm-secret", FLORIST_TOKEN: "t", SLACK_URL: receiver.url };

  const first = await world.apply(yaml, { env });
  expect(first).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("rate limit is reached") });
  expect(Object.keys(await holdersIn(world))).toHaveLength(41);
  expect([(await world.apply(yaml, { env, prune: true })).stdout, world.changes]).toEqual([
    "No changes.\n",
    [],
  ]);

  aMinutePasses();
  await world.post(textMessage({ wabaId: "102290129340398" }));
  const bakery = await world.client("bakery");
  expect((await bakery.api("GET", "/v1/webhook-deliveries")).body.data).toHaveLength(1);
  expect(await world.events()).toEqual([]);
});

test("accounts go round three clients, each without one only between two calls", async () => {
  const world = await openAsCode(harness);
  await world.apply(holding({ a: [1001], b: [1002], c: [1003, 1004], gone: [1005] }));
  const held: string[][] = [];
  world.afterChange = async () => void held.push(Object.keys(await holdersIn(world)));
  const { stdout } = await world.apply(holding({ a: [1002], b: [1003], c: [1001, 1005] }), { prune: true });
  expect(stdout).toContain("takes the account 1002 from b");
  expect(stdout).toContain("gives the account 1004 to the parent");
  expect(await holdersIn(world)).toEqual({ 1001: "c", 1002: "a", 1003: "b", 1005: "c" });
  for (const account of ["1001", "1002", "1003"])
    expect(held.filter((accounts) => !accounts.includes(account)).length, account).toBeLessThanOrEqual(2);
});

async function openHalfway() {
  const world = await openAsCode(harness);
  const { url } = await world.addReceiver();
  await world.apply(holding({ a: [1001], b: [1002], gone: [] }));
  const yaml =
    holding({ a: [1002], b: [1001] }) +
    holding(
      { c: [1003] },
      `settings: { retention_days: 30 }, endpoints: [{ external_id: till, url: "${url}", status: disabled }]`,
    ).replace("clients:\n", "");
  return { world, yaml };
}

async function expectFinished(world: World, yaml: string) {
  aMinutePasses();
  expect(await holdersIn(world)).toEqual({ 1001: "b", 1002: "a", 1003: "c" });
  expect(await world.list("/v1/clients")).toHaveLength(3);
  const { api } = await world.client("c");
  expect((await api("GET", "/v1/webhooks")).body.data).toMatchObject([{ status: "disabled" }]);
  expect((await world.apply(yaml, { prune: true })).stdout).toBe("No changes.\n");
}

test("a run that is cut off after any call is finished by the next", async () => {
  const { world, yaml } = await openHalfway();
  // Each run ends at its first change.
  world.afterChange = async () => {
    const [client] = await harness.services.db.workspace.findMany({
      where: { parentId: world.id, externalId: "c", accounts: { some: {} } },
      include: { endpoints: true },
    });
    expect.soft(client?.endpoints.length ?? 1, "It gets its account after its endpoint").toBe(1);
    return "cut off";
  };
  let runs = 0;
  for (; runs < 20; runs++) {
    const { exitCode, stderr } = await world.apply(yaml, { prune: true });
    if (exitCode === 0) break;
    expect(stderr).toMatch(
      /Could not .* Cut off.\nStopped after \d of \d+ steps?. Another run does the rest.$/,
    );
  }
  expect(runs).toBeGreaterThan(8);
  await expectFinished(world, yaml);
});

test("a lost answer is asked for again, which makes nothing twice and still shows the secret", async () => {
  const { world, yaml } = await openHalfway();
  const lost = new Set<string>();
  world.afterChange = async () => {
    const change = world.changes.at(-1)!.replace(/\/[\w-]{36}/, "");
    if (lost.has(change)) return undefined;
    lost.add(change);
    return "lose the answer";
  };
  expect(await world.apply(yaml, { prune: true })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/shown this once: whsec_/),
  });
  expect(lost.size).toBe(6);
  await expectFinished(world, yaml);
});

test("the program takes a client by its external_id or its id, and prints JSON", async () => {
  const world = await openAsCode(harness);
  const { url } = await world.addReceiver();
  await world.apply(holding({ shop: [1001] }));
  const file = fileWith(`endpoints: [{ external_id: till, url: "${url}" }]`);
  const { stdout } = await world.postern(["apply", file, "--client", "shop", "--json"]);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { plan: [{ action: "create", kind: "endpoint", external_id: "till", line: 1 }] },
    { action: "create", secret: expect.stringMatching(/^whsec_/) },
    { done: 1, unfinished: 0 },
  ]);
  const { id } = await world.client("shop");
  const [pulled, unknown] = await Promise.all([
    world.postern(["pull", "--client", id]),
    world.postern(["cancel", "dlv_1", "--client", "shpo"]),
  ]);
  expect(pulled.stdout).toContain(`endpoints:\n  - external_id: till\n    url: ${url}\n`);
  expect(unknown).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("check --client") });
  expect(await world.list("/v1/webhooks")).toEqual([]);
});
