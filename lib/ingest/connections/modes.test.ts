import { describe, expect, test } from "vitest";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import type { Fault } from "@/e2e/support/graph-stand-in";
import { textMessage } from "@/e2e/support/meta-bodies";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { DEFAULT_FORWARD_FORMAT } from "./schemas";

const harness = reachableHarness({ worker: true, env: { POSTERN_GRAPH_TIMEOUT: "3s" } });

async function aboutToGoDirect() {
  const shop = await openAccount(harness);
  const [number, receiver] = [await shop.addNumber(), await shop.addReceiver()];
  const goDirect = () =>
    number.change({ mode: "direct", destination_url: receiver.url, verify_token: "a&b c" });
  return { ...shop, number, receiver, goDirect };
}

describe("direct", () => {
  test("sets the number's override, so Meta calls the server itself, and leaving clears it", async () => {
    const { app, source, number, receiver, goDirect, events } = await aboutToGoDirect();
    expect((await goDirect()).body).toMatchObject({
      mode: "direct",
      destination_url: receiver.url,
      route: {
        phone_number: receiver.url,
        application: source.ingest_url,
        in_force: "phone_number",
        in_sync: true,
      },
    });
    const tokens = receiver.pings.map(({ path }) =>
      new URL(path, receiver.url).searchParams.get("hub.verify_token"),
    );
    expect(tokens).toEqual(["a&b c", "a&b c"]);
    expect(await harness.graph.deliver(app, textMessage(number.to))).toEqual({
      url: receiver.url,
      status: 200,
    });

    expect((await number.change({ mode: " Inbox " })).body).toMatchObject({
      mode: "inbox",
      destination_url: null,
      route: { phone_number: null, in_force: "application", in_sync: true },
    });
    expect(await harness.graph.deliver(app, textMessage(number.to))).toEqual({
      url: source.ingest_url,
      status: 200,
    });
    const updates = (await events()).filter(({ type }) => type === "connection.updated");
    expect(updates.map(({ data }) => [data.previous_attributes.mode, data.connection.mode])).toEqual([
      ["inbox", "direct"],
      ["direct", "inbox"],
    ]);
  });

  test("a URL that fails the handshake is never offered to Meta", async () => {
    const { number, receiver, goDirect } = await aboutToGoDirect();
    receiver.onPing = { status: 403, body: "wrong token" };
    const { status, body } = await goDirect();
    expect([status, body.error.code]).toEqual([422, "webhook_verify_failed"]);
    expect(body.error.details).toMatchObject({ http_status: 403, body_excerpt: "wrong token" });
    expect(
      harness.graph.calls.filter(({ method, path }) => method === "POST" && path === `/${number.id}`),
    ).toEqual([]);
    expect((await number.read()).mode).toBe("inbox");
  });

  test.each<[string, Fault, string, RegExp]>([
    ["Meta's own handshake fails", { code: 2200 }, "handshake_refused", /reachable from the internet/],
    ["the token has expired", { code: 190, status: 401 }, "token_expired", /new system user token/],
    ["a rate limit comes as HTTP 400", { code: 80007, status: 400 }, "rate_limited", /Wait a few minutes/],
    ["the write does not take", "ignore", "not_applied", /did not take/],
    ["Meta never answers", "hang", "no_answer", /did not answer/],
  ])("the mode stays, and the error says why, when %s", async (_, fault, reason, message) => {
    const { number, goDirect, post, eventsFromMeta } = await aboutToGoDirect();
    harness.graph.fail(`POST /${number.id}`, fault);
    const { status, body } = await goDirect();
    expect([status, body.error.code, body.error.details.reason]).toEqual([502, "meta_error", reason]);
    expect(body.error.message).toMatch(message);
    expect(await number.read()).toMatchObject({ mode: "inbox", route: { in_sync: true } });
    expect(number.override()).toBeUndefined();
    await post(textMessage(number.to));
    expect(await eventsFromMeta()).toHaveLength(1);
  });

  test("a write whose answer is lost is settled by the read-back", async () => {
    const { number, goDirect } = await aboutToGoDirect();
    harness.graph.fail(`POST /${number.id}`, "drop");
    expect((await goDirect()).body).toMatchObject({ mode: "direct", route: { in_sync: true } });
  });

  test("an override that cannot be read back is taken back", async () => {
    const { number, goDirect } = await aboutToGoDirect();
    // The first reading is that of the route before the change.
    harness.graph.fail(`GET /${number.id}`, { code: 2, status: 500 }, { after: 1 });
    expect((await goDirect()).body.error.details.reason).toBe("passing_fault");
    expect([number.override(), (await number.read()).mode]).toEqual([undefined, "inbox"]);
  });

  test("a number stays direct, and cannot be deleted without force, while its override cannot be cleared", async () => {
    const { api, app, addDirectNumber } = await openAccount(harness);
    const number = await addDirectNumber();
    harness.graph.fail(`POST /${number.id}`, "ignore");
    expect((await number.change({ mode: "inbox" })).body.error.details.reason).toBe("not_applied");
    app.tokenExpired = true;
    expect((await api("DELETE", number.path)).body.error.details.reason).toBe("token_expired");
    expect((await number.read()).mode).toBe("direct");
    expect((await api("DELETE", `${number.path}?force=true`)).status).toBe(200);
  });

  test("a second change is refused while the first is under way", async () => {
    const { number, receiver, goDirect } = await aboutToGoDirect();
    const echo = receiver.onPing as (ping: unknown) => number;
    const answers: number[] = [];
    receiver.onPing = async (ping) => (
      answers.push((await number.change({ mode: "inbox" })).status),
      echo(ping)
    );
    expect((await goDirect()).status).toBe(200);
    expect(answers).toEqual([409, 409]);
  });

  test("bad input names each field", async () => {
    const { number, receiver, source } = await aboutToGoDirect();
    const paths = async (input: object) =>
      (await number.change(input)).body.error.details.fields.map(({ path }: { path: string }) => path);
    expect(await paths({ mode: "direct", format: "meta" })).toEqual([
      "format",
      "destination_url",
      "verify_token",
    ]);
    for (const destination_url of [source.ingest_url, `${receiver.url}/${"x".repeat(200)}`, "not a URL"])
      expect(await paths({ mode: "direct", destination_url, verify_token: "t" })).toEqual([
        "destination_url",
      ]);
  });
});

describe("forward", () => {
  test("sends this number's events alone through an endpoint of its own, whose secret is shown once", async () => {
    const { api, addNumber, addReceiver, post, deliveryThat } = await openAccount(harness);
    const [number, other, receiver] = [await addNumber(), await addNumber(), await addReceiver()];
    const { body } = await number.change({ mode: "forward", destination_url: receiver.url });
    expect(body).toMatchObject({
      format: DEFAULT_FORWARD_FORMAT,
      endpoint_status: "active",
      secret: expect.stringMatching(/^whsec_/),
    });
    expect(await number.read()).not.toHaveProperty("secret");

    await post(textMessage({ ...other.to, text: "for the other" }));
    await post(textMessage({ ...number.to, text: "for this one" }));
    await followLogs(harness.services, inboxFollower);
    await deliveryThat({ status: "succeeded", endpoint_id: body.endpoint_id }, "event_type=message.inbound");
    const received = receiver.arrivals.map(({ text }) => text).join();
    expect([received.includes("for this one"), received.includes("for the other")]).toEqual([true, false]);

    const endpointPath = `/v1/webhooks/${body.endpoint_id}`;
    expect((await api("DELETE", endpointPath)).status).toBe(409);
    expect((await api("PATCH", endpointPath, { phone_number_ids: [] })).status).toBe(422);
    for (const [path, value] of Object.entries({ url: `${receiver.url}/moved`, format: "whabuzz" })) {
      expect((await api("PATCH", endpointPath, { [path]: value })).body.error.details.fields).toMatchObject([
        { path, message: expect.stringContaining(number.path) },
      ]);
    }
    const unchanged = { url: receiver.url, format: DEFAULT_FORWARD_FORMAT };
    expect((await api("PATCH", endpointPath, unchanged)).status).toBe(200);
    const moved = await number.change({ destination_url: `${receiver.url}/moved` });
    expect(moved.body).toMatchObject({
      endpoint_id: body.endpoint_id,
      destination_url: `${receiver.url}/moved`,
    });
    expect(moved.body).not.toHaveProperty("secret");
    await number.change({ mode: "inbox" });
    expect((await api("GET", endpointPath)).status).toBe(404);
  });

  test("a failed ping changes nothing, and its secret can be given to the next try", async () => {
    const { api, addNumber, addReceiver } = await openAccount(harness);
    const [number, receiver] = [await addNumber(), await addReceiver()];
    const input = { mode: "forward", destination_url: receiver.url, format: "standard" };
    const echo = receiver.onPing;
    receiver.onPing = 401;
    const { secret } = (await number.change(input)).body.error.details;
    expect([(await number.read()).mode, (await api("GET", "/v1/webhooks")).body.data]).toEqual(["inbox", []]);
    receiver.onPing = echo;
    expect((await number.change({ ...input, secret })).body).toMatchObject({ mode: "forward", secret });
    await number.change({ mode: "inbox" });
  });

  test("needs nothing of Meta", async () => {
    const { app, addNumber, addReceiver } = await openAccount(harness);
    const [number, receiver] = [await addNumber(), await addReceiver()];
    app.tokenExpired = true;
    const { body } = await number.change({ mode: "forward", destination_url: receiver.url });
    expect(body).toMatchObject({
      mode: "forward",
      route: { check_error: expect.stringMatching(/access token/) },
    });
    await number.change({ mode: "inbox" });
  });
});

test("deleting a source clears its overrides and deletes its connections and their endpoints", async () => {
  const { api, app, account, source, addNumber, addDirectNumber, addReceiver } = await openAccount(harness);
  const [direct, forward] = [await addDirectNumber(), await addNumber(), await addNumber()];
  await forward.change({ mode: "forward", destination_url: (await addReceiver()).url });
  await api("POST", `/v1/sources/${source.id}/accounts/${account.id}/override`);
  expect((await api("DELETE", `/v1/sources/${source.id}`)).status).toBe(200);
  expect([direct.override(), account.subscriptions.get(app.id)]).toEqual([undefined, undefined]);
  for (const list of ["/v1/connections", "/v1/webhooks"])
    expect((await api("GET", list)).body.data).toEqual([]);
});

test("another workspace sees nothing of a connection", async () => {
  const { path } = await (await openAccount(harness)).addDirectNumber();
  const { api } = await harness.addWorkspace();
  for (const [method, suffix] of [
    ["GET"],
    ["PATCH"],
    ["DELETE"],
    ["GET", "/relays"],
    ["POST", "/check"],
    ["POST", "/repair"],
  ])
    expect((await api(method!, path + (suffix ?? ""), method === "PATCH" ? {} : undefined)).status).toBe(404);
});
