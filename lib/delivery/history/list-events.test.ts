import { expect, test } from "vitest";
import { manyMessages, statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { DAY } from "@/lib/base/clock";

const harness = sharedHarness();

test("filters and the search box find events however their values are typed", async () => {
  const { post, api, events, addEndpoint, deliveries } = await openPipeline(harness);
  await addEndpoint();
  await post(textMessage({ id: "wamid.One", from: "442079460958" }));
  harness.clock.advance(2 * DAY);
  await post(statusUpdate({ id: "wamid.One", phoneNumberId: "777" }));
  await post(templateUpdate());
  const [first, second] = await events();
  const day = second.created_at.slice(0, 10);
  const seqs = async (query) =>
    (await api("GET", `/v1/events?${new URLSearchParams(query)}`)).body.data.map(({ seq }) => seq);

  for (const [query, expected] of [
    ["", [3, 2, 1]],
    ["since=1", [2, 3]],
    ["type=Template.*, message.inbound", [3, 1]],
    ["type=message.status&type=message.inbound", [2, 1]],
    ["phone_number_id=777", [2]],
    ["wamid= wamid.One ", [2, 1]],
    [{ wa_id: "+44 20 7946-0958" }, [1]],
    [{ from: day }, [3, 2]],
    [{ to: second.created_at.replace("Z", "+00:00") }, [1]],
    [{ q: "0044 (0) 20 7946 0958" }, [1]],
    [{ q: first.id.toLowerCase() }, [1]],
    [{ q: (await deliveries())[0].id }, [3]],
    [{ q: "#2" }, [2]],
    [{ q: "' OR 1=1 --" }, []],
  ]) {
    expect(await seqs(query), JSON.stringify(query)).toEqual(expected);
  }
});

test("a bad filter is refused by name", async () => {
  const { api } = await openPipeline(harness);
  const { status, body } = await api("GET", "/v1/events?from=2026-02-30&limit=201&cursor=x");
  expect(status).toBe(422);
  expect(body.error.details.fields.map(({ path }) => path).sort()).toEqual(["cursor", "from", "limit"]);
});

test("a page ends early at 8 MiB, and the next goes on from there", async () => {
  const { post, api } = await openPipeline(harness);
  await post(manyMessages(10, { text: "x".repeat(100_000) }));
  const page = await api("GET", "/v1/events?since=0");
  expect(page.text.length).toBeLessThanOrEqual(8 * 1024 * 1024);
  expect(page.body.data).toHaveLength(7);

  const { body } = await api("GET", `/v1/events?since=0&include_raw=false&cursor=${page.body.next_cursor}`);
  expect(body).toMatchObject({ data: [{ seq: 8 }, { seq: 9 }, { seq: 10 }], next_cursor: null });
  expect(body.data[0]).not.toHaveProperty("raw");
});

test("an event says why each endpoint got no delivery", async () => {
  const { post, api, events, addEndpoint } = await openPipeline(harness);
  const served = await addEndpoint();
  const otherType = await addEndpoint({ event_types: ["template.*"] });
  const otherNumber = await addEndpoint({ phone_number_ids: ["777"] });
  await post(textMessage());
  harness.clock.advance(1);
  const later = await addEndpoint();

  const { body } = await api("GET", `/v1/events/${(await events())[0].id}`);
  expect(body.deliveries).toMatchObject([{ endpoint_id: served.id }]);
  expect(Object.fromEntries(body.skipped_endpoints.map((skip) => [skip.endpoint_id, skip.reason]))).toEqual({
    [otherType.id]: "type_not_subscribed",
    [otherNumber.id]: "number_not_subscribed",
    [later.id]: "created_later",
  });
});

test("the catalogue has an example of each type", async () => {
  const { api } = await openPipeline(harness);
  const { data } = (await api("GET", "/v1/event-types")).body;
  expect(data.map(({ name }) => name)).toContain("message.inbound");
  expect(data.map(({ example }) => example.type)).toEqual(data.map(({ name }) => name));
});
