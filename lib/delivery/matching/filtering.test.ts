import { expect, test } from "vitest";
import { changeBody, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness();
const STOPS = { "data.message.text.body": { $regex: "^stop", $options: "i" } };

test("live events, why not, previews and replays agree on who gets an event", async () => {
  const { api, post, addEndpoint, deliveries, events } = await openPipeline(harness);
  const { id, path, filter, include_raw } = await addEndpoint({ filter: STOPS });
  expect({ filter, include_raw }).toEqual({ filter: STOPS, include_raw: false });
  for (const text of ["Stop it", "Hello"]) await post(textMessage({ text }));
  const [stop, hello] = await events();
  expect((await deliveries()).map(({ event_id }) => event_id)).toEqual([stop.id]);
  expect((await api("GET", `/v1/events/${hello.id}`)).body.skipped_endpoints).toMatchObject([
    { endpoint_id: id, reason: "filtered_out" },
  ]);

  const preview = async (input: object) => (await api("POST", `${path}/preview`, input)).body;
  expect(await preview({ event_id: hello.id })).toMatchObject({
    matches: false,
    why_not: expect.stringContaining("filter"),
  });
  const unfiltered = await preview({ event_id: hello.id, filter: null });
  expect([unfiltered.matches, JSON.parse(unfiltered.body)]).toEqual([true, hello]);
  expect((await api("POST", `${path}/try-filter`, {})).body.events).toMatchObject([
    { matches: false },
    { matches: true },
  ]);

  await api("PATCH", path, { filter: { $not: STOPS } });
  expect((await api("POST", `${path}/replay`)).body.queued).toBe(1);
  expect((await deliveries("is_replay=true")).map(({ event_id }) => event_id)).toEqual([hello.id]);
});

test("a number too long for JavaScript is matched as its digits", async () => {
  const { post, addEndpoint, deliveries } = await openPipeline(harness);
  await addEndpoint({ filter: { "data.message_template_id": "12345678901234567891", "data.count": 3 } });
  for (const digits of ["12345678901234567891", "12345678901234567892"])
    await post(
      changeBody("message_template_status_update", { message_template_id: "ID", count: 3 }).replace(
        '"ID"',
        digits,
      ),
    );
  expect((await deliveries()).map(({ event_seq }) => event_seq)).toEqual([1]);
});

test("one refusal names every bad option, and nothing is created", async () => {
  const { api, addReceiver } = await openPipeline(harness);
  const { body } = await api("POST", "/v1/webhooks", {
    url: (await addReceiver()).url,
    filter: { type: { $like: "x" } },
    transform: "export default (body) => {\n  return { body: ; };\n}",
    ordering: "fifo",
    timeout_ms: 999,
    no_retry_statuses: [404, 429, 500],
    verification: "maybe",
  });
  const problems = Object.fromEntries(
    body.error.details.fields.map(({ path, message }: any) => [path, message]),
  );
  expect(Object.keys(problems).sort()).toEqual([
    "filter.type.$like",
    "no_retry_statuses.1",
    "no_retry_statuses.2",
    "ordering",
    "timeout_ms",
    "transform",
    "verification",
  ]);
  expect(problems.transform).toMatch(/^SyntaxError at line 2/);
  expect((await api("GET", "/v1/webhooks")).body.data).toEqual([]);
});
