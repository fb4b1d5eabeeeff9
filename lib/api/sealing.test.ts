import { expect, test } from "vitest";
import { enterPortal, openAgency } from "@/e2e/support/agency";
import { reachableHarness } from "@/e2e/support/connected";
import {
  contactItem,
  CUSTOMER_WA_ID,
  messageItem,
  messagesBody,
  textMessage,
  together,
} from "@/e2e/support/meta-bodies";
import { addPerson } from "@/e2e/support/people";
import { OPERATIONS } from "@/lib/api/routes/operations";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { streamEnvelopes } from "@/lib/log/stream/feed";

const harness = reachableHarness({ worker: true });
const FORMATS = ["whabuzz", "standard", "cosend", "meta"];
const SECRET = "planted-marker";

function photoMessage(to, mediaId: string, caption: string) {
  const { from, id, timestamp } = messageItem();
  const message = {
    from,
    id,
    timestamp,
    type: "image",
    image: { id: mediaId, mime_type: "image/png", caption },
  };
  return messagesBody({ contacts: [contactItem({ name: caption })], messages: [message] }, to);
}

/** Two clients that share one POST, one customer and one endpoint of the parent's. All that is not `mine`'s is marked. */
async function openNeighbours() {
  const agency = await openAgency(harness);
  const receiver = await agency.addReceiver();
  const shared = await agency.addEndpoint({
    url: `${receiver.url}/${SECRET}`,
    for_clients: true,
    description: SECRET,
    no_retry_statuses: [410],
  });
  receiver.onEvent = { status: 410, body: SECRET };
  const [mine, theirs] = [await agency.addClient(), await agency.addClient({ name: SECRET })];
  theirs.account.templates.push({ name: SECRET, language: "en", status: "APPROVED", components: [] });
  const own = await agency.addReceiver();
  for (const format of FORMATS)
    expect((await mine.api("POST", "/v1/webhooks", { url: own.url, format })).status).toBe(201);

  const files = {
    mine: harness.graph.addMedia(Buffer.from("own"), "image/png"),
    theirs: harness.graph.addMedia(Buffer.from(SECRET), "image/png"),
  };
  await agency.post(
    together(
      photoMessage(mine.to, files.mine, "own"),
      photoMessage(theirs.to, files.theirs, SECRET),
      textMessage({ text: SECRET }),
    ),
  );
  await followLogs(harness.services, inboxFollower);
  const marked = [
    SECRET,
    agency.id,
    agency.app.secret,
    agency.app.accessToken,
    agency.source.verify_token,
    shared.id,
    theirs.id,
    theirs.account.id,
    theirs.number.id,
  ];
  return { agency, shared, mine, theirs, own, files, marked };
}

test("nothing that a client can read or is sent shows its sibling, its parent or the parent's endpoint", async () => {
  const { agency, mine, own, marked } = await openNeighbours();
  const copy = (await mine.asParent("GET", "/v1/webhooks")).body.data.find((each) => each.parent_endpoint_id);
  const ofCopy = `/v1/webhook-deliveries?endpoint_id=${copy.id}`;
  await expect
    .poll(async () => (await mine.asParent("GET", `${ofCopy}&status=dead`)).body.data.length)
    .toBeGreaterThan(0);
  const [dead] = (await mine.asParent("GET", `${ofCopy}&status=dead`)).body.data;
  const { replay_id } = (await mine.asParent("POST", `/v1/webhooks/${copy.id}/replay`, { from_seq: 1 })).body;
  await expect
    .poll(
      async () =>
        (await mine.api("GET", "/v1/webhook-deliveries?event_type=message.inbound&status=succeeded")).body
          .data,
    )
    .toHaveLength(FORMATS.length);

  const parentsAlerts = async () => (await agency.api("GET", "/v1/alerts?kind=deliveries_dead")).body.data;
  await expect.poll(parentsAlerts).toContainEqual(expect.objectContaining({ url_label: "See the clients" }));

  const people = [
    mine,
    await addPerson(harness, mine, "owner"),
    await enterPortal(harness, (await mine.portalLink()).url),
  ];
  for (const person of people) {
    const { api } = person!;
    for (const { id, method, path } of OPERATIONS) {
      if (method !== "GET" || path.includes("{") || id === "getOpenApiDocument") continue;
      const { text, body } = await api("GET", path);
      const details = [];
      if (OPERATIONS.some((each) => each.method === "GET" && each.path === `${path}/{id}`))
        for (const item of body?.data?.slice(-2) ?? [])
          details.push((await api("GET", `${path}/${item.id}`)).text);
      // The audit log names what the parent did in the client, by id.
      const unseen = id === "listAuditEntries" ? marked : [...marked, copy.id];
      expect
        .soft(
          unseen.filter((word) => [text, ...details].join().includes(word)),
          id,
        )
        .toEqual([]);
    }
    for (const [method, path] of [
      ["GET", `/v1/webhooks/${copy.id}`],
      ["POST", `/v1/webhooks/${copy.id}/test`],
      ["GET", `/v1/webhook-deliveries/${dead.id}`],
      ["GET", `/v1/webhook-deliveries/${dead.id}/body`],
      ["POST", `/v1/webhook-deliveries/${dead.id}/replay`],
      ["POST", `/v1/webhook-deliveries/${dead.id}/cancel`],
      ["POST", `/v1/replays/${replay_id}/cancel`],
    ])
      expect.soft((await api(method, path)).status, path).toBe(404);
    expect((await api("GET", ofCopy)).body.data).toEqual([]);
  }

  const stop = new AbortController();
  const context = { ...agency.context, workspaceId: mine.id };
  const { value: frames } = await streamEnvelopes(
    context,
    { since: 0, includeRaw: true },
    stop.signal,
  ).next();
  stop.abort();
  const sent = [...frames, JSON.stringify(own.arrivals)].join();
  expect(sent).toContain(mine.number.id);
  expect(marked.filter((word) => sent.includes(word))).toEqual([]);
});

test("the source's token takes a client to no number, template or file but its own", async () => {
  const { agency, mine, theirs, files } = await openNeighbours();
  const calls = harness.graph.calls.length;
  const photo = (id: string) => ({ from: mine.number.id, to: CUSTOMER_WA_ID, type: "image", image: { id } });
  const header = { type: "header", parameters: [{ type: "image", image: { id: files.theirs } }] };
  const source_id = agency.source.id;
  const refusals = [
    await mine.api("GET", `/v1/media/${files.theirs}`),
    await mine.api("GET", `/v1/media/${files.theirs}?phone_number_id=${mine.number.id}`),
    await mine.api("POST", "/v1/messages", photo(files.theirs)),
    await mine.api("POST", "/v1/messages", { ...photo(""), image: JSON.stringify({ id: files.theirs }) }),
    await mine.api("POST", "/v1/messages", {
      from: mine.number.id,
      to: CUSTOMER_WA_ID,
      type: "template",
      template: { components: [header] },
    }),
    await mine.api("POST", "/v1/messages", { ...photo(files.mine), from: theirs.number.id }),
    await mine.api("GET", `/v1/templates?phone_number_id=${theirs.number.id}`),
    await mine.api("POST", "/v1/connections/import", { source_id, waba_id: theirs.account.id }),
    await mine.api("POST", "/v1/connections/import", { source_id, waba_id: agency.account.id }),
    await mine.api("POST", "/v1/connections", {
      source_id,
      waba_id: mine.account.id,
      phone_number_id: theirs.number.id,
    }),
    await mine.api("POST", `/v1/sources/${source_id}/accounts/${theirs.account.id}/override`),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([
    404, 404, 404, 422, 404, 422, 422, 404, 404, 422, 404,
  ]);
  const reached = harness.graph.calls.slice(calls).map(({ path, body }) => path + JSON.stringify(body));
  expect(
    reached.filter((call) =>
      [theirs.number.id, theirs.account.id, files.theirs].some((id) => call.includes(id)),
    ),
  ).toEqual([]);

  expect((await mine.api("GET", `/v1/media/${files.mine}`)).text).toBe("own");
  expect((await mine.api("POST", "/v1/messages", photo(files.mine))).status).toBe(201);
  expect((await mine.api("GET", `/v1/templates?phone_number_id=${mine.number.id}`)).body.data).toEqual([]);
  const uploaded = harness.graph.addMedia(Buffer.from("uploaded"), "image/png");
  expect((await mine.asParent("POST", "/v1/messages", photo(uploaded))).status).toBe(201);
  expect((await mine.api("GET", `/v1/media/${uploaded}`)).text).toBe("uploaded");
});
