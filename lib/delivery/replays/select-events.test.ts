import { expect, test } from "vitest";
import { manyMessages, statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { DAY, MINUTE } from "@/lib/base/clock";
import { NO_CONTENT } from "@/lib/log/store/stored-event";
import { MAX_LOOKED_AT } from "./schemas";

// No worker runs, so the deliveries stay as the calls made them.
const harness = sharedHarness();

async function arrange(options?: object) {
  const pipeline = await openPipeline(harness);
  const endpoint = await pipeline.addEndpoint(options);
  const replay = (filters: object = {}) => pipeline.api("POST", `${endpoint.path}/replay`, filters);
  /** The seqs that a replay takes. It is then cancelled, which makes it as if it had never been. */
  async function taken(filters?: object) {
    const { status, body, text } = await replay(filters);
    expect(status, text).toBe(202);
    await pipeline.api("POST", `/v1/replays/${body.replay_id}/cancel`);
    return (await pipeline.deliveries(`replay_id=${body.replay_id}`))
      .map(({ event_seq }) => event_seq)
      .reverse();
  }
  return { ...pipeline, endpoint, replay, taken };
}

test("10,001 events take two calls, and a dry run says so beforehand", async () => {
  const { api, post, addEndpoint } = await openPipeline(harness);
  for (let posts = 0; posts < 10; posts++) await post(manyMessages(1000));
  await post(textMessage());
  const path = `${(await addEndpoint()).path}/replay`;

  expect(await api("POST", path, { dry_run: true })).toMatchObject({
    status: 200,
    body: {
      matching: 10_001,
      queued: 10_000,
      over_cap: 1,
      skipped_expired: 0,
      next_from_seq: 10_001,
      exact: true,
    },
  });
  expect((await api("GET", "/v1/replays")).body.data).toEqual([]);

  expect(await api("POST", path, {})).toMatchObject({
    status: 202,
    body: { queued: 10_000, next_from_seq: 10_001 },
  });
  const rest = (await api("POST", path, { from_seq: 10_001 })).body;
  expect(rest).toMatchObject({ queued: 1, next_from_seq: null });
  expect((await api("GET", `/v1/webhook-deliveries?replay_id=${rest.replay_id}`)).body.data).toMatchObject([
    { event_seq: 10_001 },
  ]);
  expect((await api("POST", path, {})).body).toMatchObject({ queued: 0, skipped_in_progress: 10_001 });
});

test("chooses by time, seq and type", async () => {
  const { post, events, taken } = await arrange();
  for (const body of [textMessage(), statusUpdate(), templateUpdate(), textMessage()]) {
    await post(body);
    harness.clock.advance(MINUTE);
  }
  const times = (await events()).map(({ created_at }) => created_at);

  expect(await taken({ from: times[1], to: times[3] })).toEqual([2, 3]);
  expect(await taken({ from_seq: 2, to_seq: 3 })).toEqual([2, 3]);
  expect(await taken({ from: times[1], from_seq: 1, to_seq: 99 })).toEqual([2, 3, 4]);
  expect(await taken({ event_types: [" Template.* ", "message.inbound"] })).toEqual([1, 3, 4]);
  expect(await taken({ from_seq: 5 })).toEqual([]);
});

test("status looks at the latest delivery that is not cancelled, and missing at the lack of one", async () => {
  const { api, post, deliveries, endpoint, taken } = await arrange({ event_types: ["message.*"] });
  for (const body of [textMessage(), textMessage(), textMessage(), templateUpdate()]) await post(body);
  await api("PATCH", endpoint.path, { event_types: ["*"] });
  const [, second, first] = await deliveries();
  await api("POST", `/v1/webhook-deliveries/${first.id}/replay`);
  endpoint.receiver.onEvent = 500;
  await api("POST", `/v1/webhook-deliveries/${second.id}/replay`);
  harness.clock.advance(1);

  expect(await taken({ status: "succeeded" })).toEqual([1]);
  expect(await taken({ status: ["failed"] })).toEqual([2]);
  expect(await taken({ status: "Pending, dead" })).toEqual([3]);
  expect(await taken({ status: "missing" })).toEqual([4]);
  expect(await taken({ status: ["missing", "pending"] })).toEqual([3, 4]);
});

test("takes only what the endpoint subscribes to", async () => {
  const { api, post, source, addEndpoint, taken } = await arrange({
    event_types: ["message.inbound"],
    phone_number_ids: ["77"],
  });
  for (const body of [
    textMessage(),
    textMessage({ phoneNumberId: "77" }),
    statusUpdate({ phoneNumberId: "77" }),
  ])
    await post(body);
  const other = await addEndpoint();
  await api("POST", `/v1/sources/${source.id}/samples`, {
    event_type: "message.inbound",
    endpoint_id: other.id,
  });

  expect(await taken()).toEqual([2]);
});

test("skips expired events, and refuses a range of nothing else", async () => {
  const { post, replay } = await arrange();
  await post(manyMessages(3));
  harness.clock.advance(90 * DAY + MINUTE);
  await post(textMessage());

  expect((await replay({ dry_run: true })).body).toMatchObject({ matching: 1, skipped_expired: 3 });
  for (const filters of [
    { to_seq: 3 },
    { to: "2001-01-01" },
    { to: harness.clock.now(), event_types: "message.*", to_seq: 2, dry_run: true },
  ]) {
    expect(await replay(filters)).toMatchObject({
      status: 404,
      body: { error: { details: { reason: "payload_expired" } } },
    });
  }
  expect((await replay()).body).toMatchObject({ queued: 1, skipped_expired: 3 });
});

const erase = (workspaceId: string, seqs: number[]) =>
  harness.services.db.event.updateMany({ where: { workspaceId, seq: { in: seqs } }, data: NO_CONTENT });

test("filters that match only expired or erased events queue nothing, unless the range has no others", async () => {
  const { id, post, replay } = await arrange();
  await post(templateUpdate());
  harness.clock.advance(90 * DAY + MINUTE);
  for (const body of [statusUpdate(), textMessage()]) await post(body);
  await erase(id, [2]);

  for (const event_types of ["template.*", "message.status"]) {
    expect(await replay({ event_types })).toMatchObject({
      status: 202,
      body: { queued: 0, skipped_expired: 1 },
    });
  }
  expect(await replay({ to_seq: 2 })).toMatchObject({
    status: 404,
    body: { error: { details: { reason: "payload_expired", skipped_expired: 2 } } },
  });
});

test("an endpoint for one number does not count the stubs of another", async () => {
  const { id, post, replay, addEndpoint } = await arrange({ phone_number_ids: ["77"] });
  await addEndpoint();
  for (const body of [
    manyMessages(2),
    textMessage({ phoneNumberId: "77" }),
    textMessage({ phoneNumberId: "77" }),
  ])
    await post(body);
  await erase(id, [1, 2, 3]);

  expect((await replay({ status: "missing" })).body).toMatchObject({ queued: 0, skipped_expired: 0 });
  expect((await replay()).body).toMatchObject({ queued: 1, skipped_expired: 1 });
});

test.each([
  [{ from: "2026-12-02", to: "2026-12-01" }, "to"],
  [{ from_seq: 5, to_seq: 4 }, "to_seq"],
  [{ from: "yesterday" }, "from"],
  [{ status: "cancelled" }, "status.0"],
  [{ event_types: ["mesage.inbound"] }, "event_types.0"],
  [{ dryrun: true }, "dryrun"],
])("refuses %j", async (filters, path) => {
  const { replay } = await arrange();
  expect(await replay(filters)).toMatchObject({
    status: 422,
    body: { error: { details: { fields: [{ path }] } } },
  });
});

test("a call looks at a bounded number of events, and says where to go on", async () => {
  const { id, post, replay } = await arrange();
  await post(templateUpdate());
  // The gap stands for events that do not match.
  await harness.services.db.logHead.update({
    where: { workspaceId: id },
    data: { lastSeq: 2.5 * MAX_LOOKED_AT },
  });
  await post(textMessage());
  const filters = { event_types: ["message.inbound"] };

  expect((await replay({ ...filters, dry_run: true })).body).toMatchObject({ matching: 0, exact: false });
  const calls = [];
  for (let from_seq = 1; from_seq !== null; from_seq = calls.at(-1).next_from_seq)
    calls.push((await replay({ ...filters, from_seq })).body);
  expect(calls).toMatchObject([
    { queued: 0, next_from_seq: MAX_LOOKED_AT + 1 },
    { queued: 0, next_from_seq: 2 * MAX_LOOKED_AT + 1 },
    { queued: 1, next_from_seq: null },
  ]);
});

test("a call does not send its caller on to a stretch in which everything is erased", async () => {
  const { id, post, replay } = await arrange();
  await post(templateUpdate());
  await harness.services.db.logHead.update({ where: { workspaceId: id }, data: { lastSeq: MAX_LOOKED_AT } });
  await post(textMessage());
  await erase(id, [MAX_LOOKED_AT + 1]);
  expect((await replay()).body).toMatchObject({ queued: 1, next_from_seq: null });
});
